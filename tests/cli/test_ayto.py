import re
import subprocess
import sys

import pytest

from oddsworth.ayto import play, play_many


def test_many_games_as_json(cli):
    flags = ("--couples", 7, "--days", 5, "--strategy", "entropy", "--solver-seed", 4)
    result = cli("ayto", "play", *flags, "--games", 200, "--seed", 3, "--json").json
    wins = play_many(200, couples=7, days=5, seed=3, solver_seed=4).wins
    assert (result["games"], result["won"]) == (200, sum(wins.values()))
    assert result["days"] == {str(day): games for day, games in wins.items()}
    assert result["mean_days_won"] == pytest.approx(result["days_to_win"]["value"])
    assert result["win_rate"]["low"] < result["won"] / 200 < result["win_rate"]["high"]


def test_one_game_as_json(cli):
    result = cli("ayto", "play", "--couples", 7, "--seed", 3, "--solver-seed", 4, "--json").json
    game = play(couples=7, strategy="best", seed=3, solver_seed=4)
    assert (result["games"], result["won"], result["days"]) == (1, 1, {str(game.won_on): 1})
    assert (result["mean_days_won"], result["strategy"]) == (game.won_on, game.strategy)
    seated = [tuple(day["ceremony"]["seating"]) for day in result["history"]]
    assert seated == [day.ceremony.seating for day in game.history]


@pytest.mark.parametrize("games", [1, 20])
def test_the_printed_seed_repeats_the_run(cli, games):
    command = ("ayto", "play", "--couples", 6, "--games", games)
    first = cli(*command).out
    assert cli(*command, "--seed", re.search(r", seed (\d+)", first)[1]).out == first


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--games", 0, "games must be a whole number of 1 or more"),
        ("--games", "many", "--games"),
        ("--couples", 1, "from 2 to 11"),
        ("--couples", 12, "from 2 to 11"),
        ("--days", 0, "days must be"),
        ("--seed", -1, "seed must be"),
        ("--solver-seed", -1, "solver's seed must be"),
        ("--strategy", "entropie", "Did you mean 'entropy'?"),
    ],
)
def test_bad_input_gets_one_message(cli, flag, value, message):
    assert message in cli("ayto", "play", flag, value).refusal


@pytest.mark.parametrize(("flag", "heavy"), [("--help", "numpy"), ("--couples=12", "numba")])
def test_help_and_refusals_load_nothing_heavy(flag, heavy):
    script = (
        "import sys; from oddsworth.cli import run; "
        f"run(['ayto', 'play', {flag!r}]); sys.exit({heavy!r} in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
