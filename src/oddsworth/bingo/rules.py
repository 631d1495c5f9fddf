"""The rule sheet.

Each player has a 3x3 board of numbers from 1 to 20, repeats allowed. Each turn two dice are
rolled, once for everyone. Each board with an unmarked multiple of the total marks one such square,
picked at random. The game ends on the first turn that a board has a row, a column or a diagonal,
and boards that finish together split the win.
"""

from itertools import product
from typing import TypeAlias

Square: TypeAlias = tuple[int, int]
"""A row and a column, from (0, 0) at the top left."""

Line: TypeAlias = tuple[Square, ...]

SIDE = 3
NUMBERS = range(1, 21)

THROWS = tuple(sum(dice) for dice in product(range(1, 7), repeat=2))
"""The total of each way that the dice can fall. All are equally likely."""

TOTALS = range(min(THROWS), max(THROWS) + 1)

SQUARES: tuple[Square, ...] = tuple((row, column) for row in range(SIDE) for column in range(SIDE))

LINES: tuple[Line, ...] = (
    *(tuple((row, column) for column in range(SIDE)) for row in range(SIDE)),
    *(tuple((row, column) for row in range(SIDE)) for column in range(SIDE)),
    tuple((step, step) for step in range(SIDE)),
    tuple((step, SIDE - 1 - step) for step in range(SIDE)),
)


def marks(total: int, number: int) -> bool:
    """Can a roll of this total mark this number?"""
    return number % total == 0


UNMARKABLE = tuple(n for n in NUMBERS if not any(marks(total, n) for total in TOTALS))


def lines_short(marked: frozenset[Square], by: int) -> tuple[Line, ...]:
    """The lines that lack exactly `by` squares. Those that lack none have won."""
    return tuple(line for line in LINES if sum(square not in marked for square in line) == by)
