"""Many games at once. A strategy is a tree, so games that begin alike share their moves."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from oddsworth.ayto.drawing import draw_secrets
from oddsworth.ayto.matchings import Matchings, Question
from oddsworth.ayto.position import Position
from oddsworth.ayto.strategy import Strategy
from oddsworth.core.errors import whole
from oddsworth.core.numbers import Estimate, estimate_mean, estimate_share
from oddsworth.core.work import Progress, quiet, run_chunks, settle_seed

_BATCH = 1_000_000  # Secrets held at a time.
_CHUNK_SECRETS = 250  # With these two limits, a chunk takes about a tenth of a second.
_CHUNK_MATCHINGS = 300_000


@dataclass(frozen=True)
class Tally:
    """How a number of `games` ended. `wins[day]` games were won on that day."""

    couples: int
    days: int
    strategy: str
    seed: int
    solver_seed: int
    games: int
    wins: Mapping[int, int]

    @property
    def won(self) -> int:
        """How many games were won."""
        return sum(self.wins.values())

    @property
    def win_rate(self) -> Estimate:
        """The chance of winning."""
        return estimate_share(self.won, self.games)

    @property
    def days_to_win(self) -> Estimate | None:
        """The mean length of a game that is won, or None with fewer than two wins to go by."""
        total = sum(day * games for day, games in self.wins.items())
        squares = sum(day * day * games for day, games in self.wins.items())
        return estimate_mean(total, squares, self.won)


class _Branch(NamedTuple):
    """The games that reach one position in the morning."""

    now: Position
    secrets: Matchings


class _Ending(NamedTuple):
    """Games won on one day, or lost if the day is None."""

    day: int | None
    games: int


_Part: TypeAlias = _Branch | _Ending


def play_many(
    games: int,
    *,
    couples: int = 10,
    days: int = 10,
    strategy: str = "entropy",
    seed: int | None = None,
    solver_seed: int = 0,
    workers: int | None = None,
    progress: Progress = quiet,
) -> Tally:
    """Play the `Solver`'s moves against secrets drawn by `seed`, on all cores by default."""
    games, seed = whole("games", games, 1), settle_seed(seed)
    plan = Strategy.of(couples, days, strategy, solver_seed)
    ended: Counter[int | None] = Counter()
    for endings in run_chunks(partial(_finish, plan), _chunks(plan, games, seed), workers):
        ended.update(endings)
        progress("Playing", ended.total(), games)
    wins = {day: ended[day] for day in sorted(filter(None, ended))}
    return Tally(plan.couples, plan.days, plan.name, seed, plan.seed, games, wins)


def _chunks(plan: Strategy, games: int, seed: int) -> Iterator[_Part]:
    """All the games, in parts that are quick to finish."""
    for batch, start in enumerate(range(0, games, _BATCH)):
        secrets = draw_secrets(plan.couples, min(_BATCH, games - start), seed, batch)
        yield from _divide(plan, _Branch(Position(plan.couples), secrets))


def _divide(plan: Strategy, part: _Part) -> Iterator[_Part]:
    """Play on until each branch is small."""
    if isinstance(part, _Ending) or _is_small(part):
        yield part
    else:
        for smaller in _play_day(plan, part):
            yield from _divide(plan, smaller)


def _is_small(branch: _Branch) -> bool:
    return len(branch.secrets) <= _CHUNK_SECRETS and branch.now.remaining <= _CHUNK_MATCHINGS


def _finish(plan: Strategy, part: _Part) -> Counter[int | None]:
    """Play to the end, and count the games by their last day."""
    ended: Counter[int | None] = Counter()
    pending = [part]
    while pending:
        part = pending.pop()
        if isinstance(part, _Ending):
            ended[part.day] += part.games
        else:
            pending.extend(_play_day(plan, part))
    return ended


def _play_day(plan: Strategy, branch: _Branch) -> Iterator[_Part]:
    """Hold the day's booth and ceremony, and part the games by their answers."""
    morning, secrets = branch
    if morning.remaining == 1:
        yield _Ending(morning.day, len(secrets))
        return
    couple = plan.booth(morning)
    for match, alike in _by_answer(Question.of([couple]), secrets):
        evening = morning.after_booth(couple, bool(match))
        seating = plan.ceremony(evening)
        for beams, same in _by_answer(Question.of(enumerate(seating)), alike):
            if beams == plan.couples:
                yield _Ending(evening.day, len(same))
            elif evening.day == plan.days:
                yield _Ending(None, len(same))
            else:
                yield _Branch(evening.after_ceremony(seating, beams), same)


def _by_answer(question: Question, secrets: Matchings) -> Iterator[tuple[int, Matchings]]:
    """Each answer that some secret gives, with the secrets that give it."""
    answers = question.answers(secrets)
    for answer in np.flatnonzero(np.bincount(answers)).tolist():
        yield answer, secrets[answers == answer]
