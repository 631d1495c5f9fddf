import re
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from flint import fmpq

LIGHTHOUSE = Path(__file__).parents[2] / "examples/lighthouse.py"
TINY = "little-cooperation", "--set", "animals=1", "--set", "pillars=1"
ENDLESS = """
    start = 0
    def step(state):
        print("thinking")
        return Chance({"wait": 1}) if state else Chance({"h": End("win"), "t": 1})
"""


def test_the_headline_answer(cli):
    assert cli("solve", "little-cooperation").out.startswith(
        "You win 47.28% of games: 148901/314928\n"
        "A game lasts 14.31 turns on average: 12021493/839808\n"
    )
    answer = cli("solve", "little-cooperation", "--json").json
    assert answer["outcomes"]["win"] == {"value": 148901 / 314928, "exact": "148901/314928"}
    assert (answer["never_ends"]["value"], answer["score"]["value"]) == (0, 0)


def test_a_state_has_its_value_and_its_chance_of_a_visit(cli):
    answer = cli("solve", *TINY, "--at", "101", "--json").json
    assert answer["outcomes"]["win"]["exact"] == answer["visited"]["exact"] == "1/2"


def test_endless_play_is_explained_and_prints_stay_out_of_json(cli, write):
    run = cli("solve", write(ENDLESS), "--json")
    assert (run.json["never_ends"]["exact"], run.json["turns"]) == ("1/2", None)
    assert "thinking" in run.err
    assert "may never end" in run.json["why_null"]["turns"]
    for command in "solve", "lengths":
        assert "may never end" in cli(command, "rules.py").out


def test_bounds_hold_the_exact_answer(cli):
    win = cli("solve", LIGHTHOUSE, "--float", "--json").json["outcomes"]["win"]
    assert win["low"] <= Fraction(70341, 131072) <= win["high"] <= win["low"] + 1e-9
    assert "exact" not in win


def test_huge_fractions_are_whole_in_json_and_abridged_in_tables(cli, write):
    write("""
        start = 0
        def step(n):
            if n == 50:
                return End("win")
            return Chance({"on": n + 1, "off": End("lose")}, {"on": 10**100, "off": 1})
    """)
    exact = cli("solve", "rules.py", "--json").json["outcomes"]["win"]["exact"]
    assert fmpq(exact) == fmpq(10**100, 10**100 + 1) ** 50
    for command in "solve", "explain", "lengths":
        out = cli(command, "rules.py").out
        assert re.search(r"\([\d,]+ digits\)", out)
        assert len(out) < 9000
        assert cli(command, "rules.py", "--json").json


def test_advice_ranks_the_moves(cli):
    [decision] = cli("advise", LIGHTHOUSE, "--at", "miles=4,oil=1", "--json").json["decisions"]
    moves = [(move["label"], move["value"]["exact"], move["best"]) for move in decision["moves"]]
    assert moves == [("sail", "1/2", True), ("row", "5/12", False)]


def test_advice_after_a_roll(cli):
    box = "advise", "shut-the-box", "--set", "tiles=7", "--minimize", "score"
    assert "after 7, the best move is (7,)" in cli(*box, "--after", "7").out
    assert [7] in [decision["after"] for decision in cli(*box, "--json").json["decisions"]]


def test_the_policy_reads_in_the_games_words(cli):
    listed = cli("policy", LIGHTHOUSE, "--limit", "1", "--json").json
    assert listed["decisions"] == 30
    assert listed["moves"] == [{"state": "Boat(miles=10, oil=3)", "after": [], "move": "sail"}]
    assert re.search(r"Boat\(miles=6, oil=3\) +row", cli("policy", LIGHTHOUSE).out)
    assert "no choice" in cli("policy", "craps").out


def test_the_quantity_asked_for_leads_under_a_fixed_policy(cli):
    options = LIGHTHOUSE, "--policy", f"{LIGHTHOUSE}:always_sail", "--minimize", "turns"
    assert cli("solve", *options).out.startswith("A game lasts 4.12 turns on average: 33/8")
    assert cli("explain", *options, "--json").json["quantity"] == "turns"


def test_lengths_and_scores(cli, tmp_path):
    won = cli("lengths", *TINY, "--outcome", "win", "--json").json
    assert won["chances"][0] == {"turns": 2, "chance": {"value": 4 / 9, "exact": "4/9"}}
    assert (won["mean"]["exact"], won["variance"]["exact"], won["median"]) == ("3/1", "3/2", 3)
    scores = cli("scores", "craps", "--json", "--picture", tmp_path / "scores.png").json
    assert [row["chance"]["exact"] for row in scores["chances"]] == ["251/495", "244/495"]
    assert (tmp_path / "scores.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve", "Missing argument"),
        ("solve litle-cooperation", "Did you mean 'little-cooperation'"),
        ("solve nowhere.py", "no file nowhere.py"),
        ("solve little-cooperation --set pilars=3", "Did you mean 'pillars'"),
        ("solve little-cooperation --set pillars=0", "1 or more"),
        ("solve little-cooperation --max-states 5", "more than 5 states"),
        ("solve craps --maximize won", "Did you mean 'win'"),
        ("solve craps --maximize win --minimize turns", "not both"),
        ("solve craps --tolerance 0.1", "add --float"),
        ("solve craps --float --tolerance 0", "between 0 and 1"),
        ("solve craps --at 99", "never reaches"),
        ("solve craps --policy a.py --policy b.py", "its own player"),
        ("advise craps", "no decision"),
        ("policy craps --limit 0", "--limit"),
        ("lengths craps --outcome draw", "never ends in 'draw'"),
        ("lengths pig --picture a.txt", ".png or .svg"),
        ("scores pig --picture nowhere/a.png", "no folder nowhere"),
    ],
)
def test_refusals(cli, command, cause):
    assert cause in cli(*command.split()).refusal


@pytest.mark.parametrize("command", ["--help", "solve little-cooperation"])
def test_quick_commands_import_nothing_heavy(command):
    program = [sys.executable, "-X", "importtime", "-m", "oddsworth", *command.split()]
    imports = subprocess.run(program, capture_output=True, text=True, check=True).stderr
    packages = set(re.findall(r"\| +(\w+)", imports))
    assert "oddsworth" in packages
    assert not packages & {"numba", "scipy", "matplotlib"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
def test_ctrl_c_stops_long_work_without_a_traceback(write):
    write("""
        start = 0
        def step(state):
            print("busy", flush=True)
            sum(range(10**12))  # One call that never returns to Python's own signal handling.
    """)
    # A shell that runs the tests in the background has them ignore Ctrl-C.
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from oddsworth.cli import main; main()"
    )
    program = [sys.executable, "-c", script, "solve", "rules.py"]
    with subprocess.Popen(program, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr.readline() == "busy\n"
            process.send_signal(signal.SIGINT)
            assert process.wait(10) == -signal.SIGINT
            assert process.stderr.read() == ""
        finally:
            process.kill()
