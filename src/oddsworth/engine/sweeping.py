"""Solving a game at many settings, to balance it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, Any

from oddsworth.core.display import Plotted
from oddsworth.core.errors import InputError, LimitError, OddsworthError, suggest
from oddsworth.core.numbers import Bounds
from oddsworth.core.text import brief
from oddsworth.core.work import Progress, quiet
from oddsworth.engine.rules import QUANTITIES, Game
from oddsworth.engine.solution import Solution, solve
from oddsworth.engine.turns import outcome_order
from oddsworth.engine.typed import MOST_SETTINGS

if TYPE_CHECKING:
    from oddsworth.engine.analysis import Answer


@dataclass(frozen=True)
class Setting:
    """The answers for one value of each varied parameter."""

    parameters: Mapping[str, Any]
    states: int
    outcomes: Mapping[str, Answer]
    never_ends: Answer
    turns: Answer | None
    score: Answer | None

    def value(self, quantity: str) -> Answer | None:
        """An outcome's chance, or the expected "turns" or "score"."""
        if quantity in QUANTITIES:
            return self.turns if quantity == "turns" else self.score
        zero = Bounds(0.0, 0.0) if isinstance(self.never_ends, Bounds) else Fraction(0)
        return self.outcomes.get(quantity, zero)


@dataclass(frozen=True)
class Sweep(Plotted):
    """Every combination of the varied parameters; the last of them changes fastest."""

    settings: tuple[Setting, ...]

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The outcomes that any setting can reach."""
        return outcome_order(name for setting in self.settings for name in setting.outcomes)

    @property
    def headline(self) -> str:
        """The quantity that tells most: the first outcome if it is in doubt, or else "turns"."""
        in_doubt = len(self.outcomes) > 1 or any(setting.turns is None for setting in self.settings)
        return self.outcomes[0] if self.outcomes and in_doubt else "turns"

    def nearest(self, quantity: str, target: float | Fraction) -> Setting:
        """The first setting whose value of the quantity is closest to the target."""
        if quantity not in (known := (*self.outcomes, *QUANTITIES)):
            raise InputError(f"No setting ends in {brief(quantity)}. {suggest(quantity, known)}")
        misses: dict[int, Any] = {
            place: abs((value if isinstance(value, Fraction) else float(value)) - target)
            for place, setting in enumerate(self.settings)
            if (value := setting.value(quantity)) is not None
        }
        if not misses:
            raise InputError(f"No setting has a finite expected {quantity}.")
        return self.settings[min(misses, key=misses.__getitem__)]


def sweep(
    make_game: Callable[..., Game],
    vary: Mapping[str, Iterable[Any]],
    *,
    progress: Progress = quiet,
    **options: Any,
) -> Sweep:
    """Solve `make_game(**parameters)` for each combination of the values in `vary`.

    `options` go to `solve`. For example, `sweep(LittleCooperation, {"pillars": range(1, 13)})`.
    """

    def solve_at(parameters: dict[str, Any], report: Progress) -> Solution:
        return solve(make_game(**parameters), progress=report, **options)

    return sweep_with(solve_at, vary, progress)


def sweep_with(
    solve_at: Callable[[dict[str, Any], Progress], Solution],
    vary: Mapping[str, Iterable[Any]],
    progress: Progress,
) -> Sweep:
    """A sweep in which the caller solves each setting."""
    if not 1 <= len(vary) <= 2:
        raise InputError(f"A sweep varies one or two parameters, not {len(vary)}.")
    axes = {name: list(islice(values, MOST_SETTINGS + 1)) for name, values in vary.items()}
    count = prod(map(len, axes.values()))
    if count == 0:
        raise InputError(f"There are no values to try for {min(axes, key=lambda n: len(axes[n]))}.")
    if count > MOST_SETTINGS:
        raise LimitError(f"A sweep has at most {MOST_SETTINGS:,} settings. Take larger steps.")
    settings: list[Setting] = []
    for values in product(*axes.values()):
        parameters = dict(zip(axes, values, strict=True))

        def report(*_: object) -> None:
            progress("Sweeping", len(settings), count)

        try:
            found = solve_at(parameters, report)
            answers = dict(found.outcomes), found.never_ends, found.turns, found.score
        except OddsworthError as error:
            where = ", ".join(f"{name}={brief(value, str)}" for name, value in parameters.items())
            error.args = (f"With {where}: {error}",)
            raise
        settings.append(Setting(parameters, found.states, *answers))
    return Sweep(tuple(settings))
