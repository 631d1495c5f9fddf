import pytest

from oddsworth import bingo


@pytest.fixture
def path(tmp_path):
    return tmp_path / "contest.db"


@pytest.fixture
def contest(path):
    return bingo.Contest.create(path, seed=1)
