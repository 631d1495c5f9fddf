"""Matchings packed into one integer each, and the clues that sift them.

Bits 5k to 5k+3 hold the partner of person k on the left. Bit 5k+4 stays clear to catch a carry,
so one addition works on everybody at once. Lists of matchings are always in ascending order.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

MOST_COUPLES = 11
FIELD = 5
PARTNER = 0b1111

Couple: TypeAlias = tuple[int, int]
"""(left, right), each counted from 0."""
Seating: TypeAlias = tuple[int, ...]
"""`seating[left] == right`. A matching has the same form."""
Matchings: TypeAlias = NDArray[np.int64]


class Question(NamedTuple):
    """How many of these couples match? A booth asks it of one couple, a ceremony of them all."""

    partners: int
    """Packed like a matching."""
    asked: int
    """The lowest bit of the field of each person who takes part."""

    @staticmethod
    def of(couples: Iterable[Couple]) -> "Question":
        """The question about these couples."""
        fields = [(FIELD * left, right) for left, right in couples]
        return Question(sum(right << at for at, right in fields), sum(1 << at for at, _ in fields))

    def answers(self, matchings: Matchings) -> NDArray[np.uint8]:
        """The answer under each matching. Adding 15 to a field carries unless the field is 0."""
        wrong = matchings ^ self.partners
        wrong += self.asked * PARTNER
        wrong &= self.asked * (PARTNER + 1)
        return np.uint8(self.asked.bit_count()) - np.bitwise_count(wrong)


class Clue(NamedTuple):
    """A question and its answer."""

    question: Question
    answer: int

    def sift(self, matchings: Matchings) -> Matchings:
        """Those of the matchings that fit."""
        return matchings.compress(self.question.answers(matchings) == self.answer)


def pack(seating: Sequence[int]) -> int:
    """A seating as one integer."""
    return sum(right << FIELD * left for left, right in enumerate(seating))


def unpack(packed: int, couples: int) -> Seating:
    """The seating that `pack` made this integer from."""
    return tuple(packed >> FIELD * left & PARTNER for left in range(couples))


def admissible(couples: int, clues: Sequence[Clue] = ()) -> Matchings:
    """Every matching that fits the clues, found without ever holding all N! of them."""
    if couples == 0:
        return np.zeros(1, np.int64)
    fitting = []
    for block in _blocks(couples):
        for clue in reversed(clues):  # A ceremony, which rules out more, follows its booth.
            block = clue.sift(block)
        fitting.append(block)
    return np.concatenate(fitting)


def _blocks(couples: int, size: int = 1 << 15) -> Iterator[Matchings]:
    """All matchings, in blocks that fit the processor's cache.

    The last person takes each partner in turn. The others are matched in every way among
    themselves, and those whose partner has that number or a higher one move up by one.
    """
    others, ones = admissible(couples - 1), pack([1] * (couples - 1))
    for taken in range(couples):
        for start in range(0, len(others), size):
            block = others[start : start + size]
            moved_up = (block + ones * (PARTNER + 1 - taken)) >> (FIELD - 1) & ones
            yield block + moved_up + (taken << FIELD * (couples - 1))
