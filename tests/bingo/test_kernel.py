from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from oddsworth.bingo import Board
from oddsworth.bingo.kernel import count_wins, masks_of
from oddsworth.core.work import stream

LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]

boards = st.lists(st.integers(1, 20), min_size=9, max_size=9)
fields = st.lists(boards, min_size=1, max_size=12).filter(
    lambda field: any(Board(board).can_win for board in field)
)


def slow_wins(field, games, seed):
    """The rule sheet, played with NumPy's own generator: one draw a roll, and one a board."""
    generator, wins = np.random.SFC64(stream(seed)), [Fraction(0)] * len(field)

    def below(limit):
        return (int(generator.random_raw()) >> 11) * limit >> 53

    for _ in range(games):
        marked, winners = [set() for _ in field], []
        while not winners:
            total = sum(divmod(below(36), 6)) + 2
            for board, marks in zip(field, marked, strict=True):
                choices = [i for i in range(9) if board[i] % total == 0 and i not in marks]
                rank = below(len(choices))
                marks.update(choices[rank : rank + 1])
            winners = [n for n, marks in enumerate(marked) if any(line <= marks for line in LINES)]
        for winner in winners:
            wins[winner] += Fraction(1, len(winners))
    return wins


@settings(max_examples=60)
@given(fields, st.integers(0, 20), st.integers(0, 2**64))
@example([[2] * 9], 5, 0)
@example([[12] * 9] * 7, 20, 1)
def test_the_kernel_plays_the_same_games_as_its_slow_twin(field, games, seed):
    fast = count_wins(masks_of([Board(board) for board in field]), games, stream(seed))
    assert list(fast) == pytest.approx(slow_wins(field, games, seed), abs=1e-12)
