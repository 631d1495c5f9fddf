"""Are You the One? Find a hidden matching from one booth and one ceremony a day."""

from oddsworth.ayto.certificate import Certificate, certify, compare
from oddsworth.ayto.game import Game, play
from oddsworth.ayto.plugging import Situation
from oddsworth.ayto.season.advice import Advice, Move, advise
from oddsworth.ayto.season.files import read_season
from oddsworth.ayto.season.record import Season
from oddsworth.ayto.season.tracking import Tracking, track
from oddsworth.ayto.solver import Solver
from oddsworth.ayto.tally import Tally, play_many

__all__ = [
    "Advice",
    "Certificate",
    "Game",
    "Move",
    "Season",
    "Situation",
    "Solver",
    "Tally",
    "Tracking",
    "advise",
    "certify",
    "compare",
    "play",
    "play_many",
    "read_season",
    "track",
]
