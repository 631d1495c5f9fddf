"""Boards in order of strength: each beats those after it."""

from oddsworth import bingo

FASTEST, RUNNER_UP = "8 7 10/11 18 11/10 7 12", "7 7 20/11 8 10/12 18 18"
RECORD, SLOW, SEVENS = "7 18 8/20 12 20/11 18 7", "5 10 20/7 8 8/12 4 5", "7 7 7/7 7 7/7 7 7"
HOPELESS = "1 1 1/1 1 1/1 1 1"
SECRET, OTHER_SECRET = "a-secret-of-the-fixture", "another-browser's-secret"


def succession(contest):
    return [(held.name, held.how) for held in contest.leaderboard(games=1).succession]


def stored(path):
    return {name: str(board) for name, board in bingo.Contest(path).boards().items()}
