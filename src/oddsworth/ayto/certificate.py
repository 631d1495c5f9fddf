"""A strategy's exact record against every secret, and several strategies side by side."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import tee
from math import factorial
from time import process_time

from oddsworth.ayto import walk
from oddsworth.ayto.matchings import Seating, unpack
from oddsworth.ayto.plugging import AnyStrategy
from oddsworth.ayto.position import Position
from oddsworth.ayto.rankings import NAMES
from oddsworth.ayto.strategy import Strategy
from oddsworth.core.display import Plotted
from oddsworth.core.errors import InputError, whole
from oddsworth.core.work import Progress, quiet, run_chunks

_MOST_LISTED = 1_000_000
_COMPARED = ("random", "entropy", "minimax", "safe", "quick")
_OPTIMAL_COUPLES = 5  # Up to here, `optimal` is quick enough to join a comparison unasked.


@dataclass(frozen=True)
class Certificate(Plotted):
    """How every game ends. `wins[day]` secrets are won on that day, and `late[day]` too late."""

    couples: int
    days: int
    strategy: str
    search: str
    solver_seed: int
    wins: Mapping[int, int]
    late: Mapping[int, int]
    lost_secrets: tuple[Seating, ...] = field(default=(), repr=False)
    """As many of the lost secrets as were asked for."""
    seconds: float = field(default=0, compare=False)
    """The processor time that the walk took, over all cores. This alone varies between runs."""

    @property
    def secrets(self) -> int:
        """How many games were played: one for each matching."""
        return sum(self.wins.values()) + self.lost

    @property
    def lost(self) -> int:
        """How many secrets are not won by the last day."""
        return sum(self.late.values())

    @property
    def win_rate(self) -> Fraction:
        """The chance of winning."""
        return 1 - Fraction(self.lost, self.secrets)

    @property
    def mean_days(self) -> Fraction:
        """The mean length of a game, with lost games played to the end."""
        return _mean({**self.wins, **self.late})

    @property
    def mean_days_won(self) -> Fraction | None:
        """The mean length of a game that is won, or None if none is."""
        return _mean(self.wins) if self.wins else None

    @property
    def worst_day(self) -> int:
        """The day on which the longest game ends."""
        return max(self.late or self.wins)


def _mean(days: Mapping[int, int]) -> Fraction:
    return Fraction(sum(day * games for day, games in days.items()), sum(days.values()))


class Comparison(tuple[Certificate, ...], Plotted):
    """Certificates that a notebook shows side by side."""

    __slots__ = ()


def certify(
    *,
    couples: int = 10,
    days: int = 10,
    strategy: AnyStrategy = "entropy",
    search: str = "local",
    solver_seed: int = 0,
    list_lost: int = 0,
    workers: int | None = None,
    progress: Progress = quiet,
) -> Certificate:
    """Play the `Solver`'s moves against every secret, and list up to `list_lost` of those lost."""
    list_lost = whole("The number of lost secrets to list", list_lost, 0, _MOST_LISTED)
    plan = Strategy.of(couples, days, strategy, solver_seed, search)
    plan.forewarn(factorial(plan.couples))
    return _certify(plan, list_lost, workers, progress)


def compare(
    strategies: Iterable[AnyStrategy] | None = None,
    *,
    couples: int = 10,
    days: int = 10,
    searches: Iterable[str] = ("local",),
    solver_seed: int = 0,
    workers: int | None = None,
    progress: Progress = quiet,
) -> Comparison:
    """Certify the built-in strategies, or those given: each that ranks, with each of `searches`."""
    if strategies is None:
        strategies = _COMPARED + ("optimal",) * (whole("couples", couples, 2) <= _OPTIMAL_COUPLES)
    strategies = [strategies] if isinstance(strategies, str) else strategies
    searches = [searches] if isinstance(searches, str) else list(searches)
    named = [Strategy.of(couples, days, each, solver_seed) for each in strategies]
    if not named or not searches:
        raise InputError("There is nothing to compare. Give at least one strategy and one search.")
    searching = [plan for plan in named if plan.searches] or named  # With none, refuse a search.
    plans: list[Strategy] = []
    for plan in named:
        variants = map(plan.searching, searches) if plan in searching else [plan]
        plans += (variant for variant in variants if variant not in plans)
    for plan in plans:
        plan.forewarn(factorial(plan.couples))
    return Comparison(_certify(_warmed(plan), 0, workers, progress) for plan in plans)


def _warmed(plan: Strategy) -> Strategy:
    """Load the strategy's kernels on a tiny game, so that its time does not count compiling."""
    if plan.name in NAMES:
        tiny = 3 if plan.name == "optimal" else 5  # `optimal` remembers what it has solved.
        _certify(replace(plan, couples=tiny), 0, 1, quiet)
    return plan


def _certify(plan: Strategy, listed: int, workers: int | None, progress: Progress) -> Certificate:
    started, secrets = process_time(), factorial(plan.couples)
    parts, again = tee(walk.chunks(plan, walk.Branch(Position(plan.couples))))
    ended: Counter[int] = Counter()
    losing: list[walk.Part] = []
    lost = 0
    for endings in run_chunks(partial(walk.endings, plan), parts, workers):
        part = next(again)
        ended.update(endings)
        if lost < listed and max(endings) > plan.days:
            losing.append(part)
            lost += sum(games for day, games in endings.items() if day > plan.days)
        progress(f"Certifying {plan.name}", ended.total(), secrets)
    seconds = process_time() - started
    wins = {day: ended[day] for day in sorted(ended) if day <= plan.days}
    late = {day: ended[day] for day in sorted(ended) if day > plan.days}
    found = _lost_secrets(plan, losing, workers, progress)[:listed]
    named = tuple(sorted(unpack(secret, plan.couples) for secret in found))
    settings = plan.couples, plan.days, plan.name, plan.search, plan.seed
    return Certificate(*settings, wins, late, named, seconds)


def _lost_secrets(
    plan: Strategy, losing: list[walk.Part], workers: int | None, progress: Progress
) -> list[int]:
    found: list[int] = []
    for done, lost in enumerate(run_chunks(partial(walk.lost_in, plan), losing, workers), 1):
        found += lost
        progress("Listing lost secrets", done, len(losing))
    return found
