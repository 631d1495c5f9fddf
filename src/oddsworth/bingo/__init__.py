"""Dice bingo: read boards, rank them over many games, and replay one game.

>>> from oddsworth import bingo
>>> bingo.odds_by_roll("5 10 20/7 8 8/12 4 5", [5, 10, 4, 5, 8])
{3: Fraction(9, 160), 4: Fraction(171, 320), 5: Fraction(123, 320)}
"""

from oddsworth.bingo.board import Board
from oddsworth.bingo.game import Card, Replay, odds_by_roll, replay
from oddsworth.bingo.rules import Rules
from oddsworth.bingo.sources import read_boards
from oddsworth.bingo.tournament import Standing, Tournament, play

__all__ = [
    "Board",
    "Card",
    "Replay",
    "Rules",
    "Standing",
    "Tournament",
    "odds_by_roll",
    "play",
    "read_boards",
    "replay",
]
