"""Exact odds and best play for games of chance and deduction."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from oddsworth.core.errors import InputError, LimitError, OddsworthError, RulesError
from oddsworth.core.numbers import Bounds, Estimate
from oddsworth.engine.rules import Chance, Choice, End, Gain, Game, Step
from oddsworth.engine.weights import dice

if TYPE_CHECKING:
    from oddsworth import ayto, bingo, games  # noqa: F401
    from oddsworth.engine.simulation import Simulation, simulate
    from oddsworth.engine.solution import Solution, solve
    from oddsworth.engine.sweeping import Sweep, sweep

__all__ = [
    "Bounds",
    "Chance",
    "Choice",
    "End",
    "Estimate",
    "Gain",
    "Game",
    "InputError",
    "LimitError",
    "OddsworthError",
    "RulesError",
    "Simulation",
    "Solution",
    "Step",
    "Sweep",
    "dice",
    "simulate",
    "solve",
    "sweep",
]

# Solvers load on first use, so that a rules file and `--help` do not wait for NumPy.
_HOMES = {
    "Simulation": "simulation",
    "simulate": "simulation",
    "Solution": "solution",
    "solve": "solution",
    "Sweep": "sweeping",
    "sweep": "sweeping",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in ("ayto", "bingo", "games"):
            return import_module(f"oddsworth.{name}")
        if name in _HOMES:
            return getattr(import_module(f"oddsworth.engine.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'oddsworth' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "ayto", "bingo", "games"]
