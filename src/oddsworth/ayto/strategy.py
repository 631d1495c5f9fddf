"""A strategy: the move to make in each position."""

from dataclasses import dataclass

import numpy as np

from oddsworth.ayto.matchings import MOST_COUPLES, Couple, Seating, unpack
from oddsworth.ayto.position import Position
from oddsworth.ayto.rankings import RANKINGS, settle_strategy
from oddsworth.core.errors import whole
from oddsworth.core.work import stream


@dataclass(frozen=True)
class Strategy:
    """Moves that depend on these fields and the position alone. Build one with `Strategy.of`."""

    couples: int
    days: int
    name: str
    seed: int
    luck: int
    """The seed, which may be of any size, as one machine word."""

    @staticmethod
    def of(couples: int, days: int, name: str, seed: int) -> "Strategy":
        """The strategy with a user's arguments, which are checked here."""
        couples, days = whole("couples", couples, 2, MOST_COUPLES), whole("days", days, 1)
        seed = whole("The solver's seed", seed, 0)
        luck = int(stream(seed).generate_state(1, np.uint64)[0]) >> 1
        return Strategy(couples, days, settle_strategy(name), seed, luck)

    def booth(self, now: Position) -> Couple:
        """The best of all booths."""
        from oddsworth.ayto.kernels import best_booth

        return best_booth(now.couple_counts(), now.remaining)

    def ceremony(self, now: Position) -> Seating:
        """The best seating found. From the last day on, it is one that can win."""
        from oddsworth.ayto.kernels import best_ceremony

        if now.listed is None:
            return _opening(now)
        costs, must_win = RANKINGS[self.name](), now.day >= self.days
        seating = best_ceremony(now.listed, self.couples, must_win, costs, self.luck)
        return unpack(seating, self.couples)


def _opening(now: Position) -> Seating:
    """Any seating that fits the first booth: they are all alike, and no other ranks better."""
    seating = list(range(now.couples))
    if now.first_booth is not None:
        (left, right), match = now.first_booth
        if match != (left == right):
            other = right if match else (left + 1) % now.couples
            seating[left], seating[other] = other, left
    return tuple(seating)
