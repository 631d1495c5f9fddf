import csv
from pathlib import Path

import pytest

from tests.cli.test_engine import LIGHTHOUSE, TINY


def test_the_manual_lists_every_game_with_its_parameters(cli):
    manual = (LIGHTHOUSE.parents[1] / "docs/engine.md").read_text("utf-8")
    listed, table = cli("games", "--json").json["games"], cli("games").out
    assert len(listed) >= 11
    for game in listed:
        settings = " ".join(f"{name}={value}" for name, value in game["parameters"].items())
        assert game["name"] in table
        assert settings in table
        assert f"| `{game['name']}` | " + (f"`{settings}` |" if settings else "|") in manual


def test_games_describes_a_rules_file(cli):
    assert cli("games", LIGHTHOUSE, "--json").json["parameters"] == {"miles": 10, "oil": 3}


def test_explain_collapses_the_series(cli):
    assert "1/3 + 1/9 + 1/27 + ... = 1/2" in cli("explain", *TINY).out
    assert cli("explain", *TINY, "--json").json["equations"][-1]["value"]["exact"] == "1/4"
    assert "more states" in cli("explain", "little-cooperation").out
    assert "picks sail" in cli("explain", LIGHTHOUSE).out


def test_diagrams(cli):
    assert 'n0 -> n2 [label="bridge (1/3)"];' in cli("diagram", *TINY, "--format", "dot").out
    tree = cli("diagram", *TINY, "--depth", "2", "--json").json
    assert (tree["boxes"], tree["arrows"], tree["abridged"]) == (10, 9, False)
    huge = cli("diagram", "pig", "--limit", "20", "--json")
    assert huge.json["abridged"]
    assert "--limit" in huge.err


def test_simulate_says_how_it_chose_and_gives_its_seed(cli):
    command = "simulate", LIGHTHOUSE, "--games", "300", "--seed", "5"
    out = cli(*command).out
    assert out == cli(*command).out
    assert all(words in out for words in ("95% interval", "at random", "Seed 5"))
    assert not cli(*command, "--best", "--json").json["random_choices"]


def test_a_sweep_gives_json_csv_and_a_picture(cli, tmp_path):
    sheet, picture = tmp_path / "sweep.csv", tmp_path / "sweep.svg"
    command = "sweep", "little-cooperation", "--vary", "pillars=1..12", "--target", "win=0.6"
    swept = cli(*command, "--csv", sheet, "--picture", picture, "--json").json
    assert swept["nearest"]["parameters"] == {"pillars": 7}
    assert swept["settings"][5]["outcomes"]["win"]["exact"] == "148901/314928"
    rows = list(csv.DictReader(sheet.read_text().splitlines()))
    assert (len(rows), float(rows[5]["win"])) == (12, 148901 / 314928)
    assert "pillars=7" in picture.read_text("utf-8")


def test_a_csv_never_replaces_rules(cli, write):
    before = Path(write("A = 1\nstart = 0\nstep = lambda _: End('win')")).read_text()
    assert "sweep.csv" in cli("sweep", "rules.py", "--vary", "A=1", "--csv", "rules.py").refusal
    assert Path("rules.py").read_text() == before


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("games pog", "Did you mean 'pig'"),
        ("explain craps --limit 0", "limit"),
        ("diagram craps --depth -1", "depth"),
        ("diagram craps --format png", "mermaid"),
        ("simulate craps --games 0", "games"),
        ("sweep pig", "--vary"),
        ("sweep pig --vary gaol=1..3", "Did you mean 'goal'"),
        ("sweep pig --vary goal=0..3", "With goal=0"),
        ("sweep pig --vary goal=2 --set goal=3", "both set and varied"),
        ("sweep pig --vary goal=2 --target win=60", "0.6 or 60%"),
        ("sweep pig --vary goal=2 --target won=0.6", "Did you mean 'win'"),
        ("sweep pig --vary goal=2 --target win=0.6 --quantity turns", "leave out --quantity"),
        ("sweep pig --vary goal=100 --csv nowhere/a.csv", "no folder nowhere"),
    ],
)
def test_refusals(cli, command, cause):
    assert cause in cli(*command.split()).refusal
