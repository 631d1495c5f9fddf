"""Are You the One? Find a hidden matching from one booth and one ceremony a day."""

from oddsworth.ayto.game import Game, play
from oddsworth.ayto.solver import Solver
from oddsworth.ayto.tally import Tally, play_many

__all__ = ["Game", "Solver", "Tally", "play", "play_many"]
