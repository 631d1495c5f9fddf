from math import factorial, log2

import pytest

from oddsworth import InputError
from oddsworth.ayto import play
from tests.ayto.twins import beams


def test_a_game_gives_true_answers_and_gains_every_bit():
    game = play(seed=5)
    for day in game.history:
        left, right = day.booth.couple
        assert day.booth.match == (game.secret[left] == right)
        assert day.ceremony.beams == beams(day.ceremony.seating, game.secret)
    assert game.won_on == len(game.history)
    assert game.history[-1].ceremony.seating == game.secret
    gained = sum(day.booth.bits + day.ceremony.bits for day in game.history)
    assert gained == pytest.approx(log2(factorial(10)))


def test_a_game_stops_at_the_deadline():
    game = play(couples=6, days=1, secret=[5, 4, 3, 2, 1, 0])
    assert (game.won_on, len(game.history), game.seed) == (None, 1, None)


def test_a_fresh_seed_is_reported_and_repeats_the_game():
    game = play(couples=6)
    assert play(couples=6, seed=game.seed) == game
    assert play(couples=6, secret=game.secret).history == game.history


def test_a_bad_secret_is_refused():
    with pytest.raises(InputError, match=r"secret .* repeats 0"):
        play(couples=2, secret=(0, 0))
    with pytest.raises(InputError, match="not both"):
        play(couples=2, secret=(0, 1), seed=1)
