"""Many games, fast: boards as bit masks, and the compiled loop that plays them."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from oddsworth.bingo.board import Board, choices
from oddsworth.bingo.rules import LINES, SQUARES, THROWS, TOTALS, Square
from oddsworth.core.kernels import kernel

Masks = NDArray[np.uint16]


def _mask(squares: Iterable[Square]) -> int:
    return sum(1 << SQUARES.index(square) for square in squares)


def _tables() -> tuple[NDArray[np.uint8], Masks, NDArray[np.uint8]]:
    """For each set of squares: its size, its members in order, and whether it holds a line."""
    sets = np.arange(1 << len(SQUARES), dtype=np.uint16)
    members = np.zeros((len(sets), 16), np.uint16)  # A power of two makes indexing a shift.
    rest = sets.copy()
    for rank in range(len(SQUARES)):
        members[:, rank] = rest & -rest
        rest ^= members[:, rank]
    lines = np.array([_mask(line) for line in LINES])
    has_line = ((sets[:, None] & lines) == lines).any(axis=1)
    return np.bitwise_count(sets), members.ravel(), has_line.astype(np.uint8)


_TABLES = _tables()


def masks_of(boards: Sequence[Board]) -> Masks:
    """`masks[throw, board]`: the squares that each way of the dice falling can mark."""
    masks = {total: [_mask(choices(board, total)) for board in boards] for total in TOTALS}
    return np.array([masks[total] for total in THROWS], np.uint16)


def count_wins(masks: Masks, games: int, stream: np.random.SeedSequence) -> NDArray[np.float64]:
    """Each board's wins in `games` games. At least one board must be able to win."""
    wins = np.zeros(masks.shape[1])
    state = np.random.SFC64(stream).state["state"]["state"]
    _play(masks, *_TABLES, state, games, np.zeros(len(wins), np.uint16), wins)
    return wins


@kernel
def _draw(state: tuple[np.uint64, ...]) -> tuple[np.uint64, tuple[np.uint64, ...]]:
    """53 random bits and the next state: NumPy's SFC64, written out to stay in registers."""
    a, b, c, counter = state
    bits = a + b + counter
    turned = (c << np.uint64(24)) | (c >> np.uint64(40))
    after = b ^ (b >> np.uint64(11)), c + (c << np.uint64(3)), turned + bits, counter + np.uint64(1)
    return bits >> np.uint64(11), after


@kernel
def _play(
    masks: Masks,
    size: NDArray[np.uint8],
    members: Masks,
    has_line: NDArray[np.uint8],
    start: NDArray[np.uint64],
    games: int,
    marked: Masks,
    wins: NDArray[np.float64],
) -> None:
    """Play `games` games and add to `wins`, with 1/n each to n boards that finish together.

    Bit i of a mask is square i in reading order. A board's choices are the squares that the
    throw can mark, less those in `marked`. For 53 random bits r, (r * n) >> 53 is each of 0 to
    n - 1 with a chance within 2^-53 of 1/n: that picks the throw, and the rank of a square among
    the n choices. `members[16 * choices + rank]` is that square's bit, and 0 when there are no
    choices. So a board's turn has no branch to mispredict, and always uses one draw.
    """
    throws, boards = np.uint64(masks.shape[0]), masks.shape[1]
    state: tuple[np.uint64, ...] = (start[0], start[1], start[2], start[3])
    for _ in range(games):
        winners = 0
        while winners == 0:
            bits, state = _draw(state)
            throw = (bits * throws) >> np.uint64(53)
            for board in range(boards):
                bits, state = _draw(state)
                before = marked[board]
                choices = np.uint64(masks[throw, board] & ~before)
                rank = (bits * size[choices]) >> np.uint64(53)
                after = before | members[np.uint64(16) * choices + rank]
                marked[board] = after
                winners += has_line[after]
        prize = 1 / winners
        for board in range(boards):
            wins[board] += prize * has_line[marked[board]]
            marked[board] = 0
