"""The fuzzer's harnesses, run without the fuzzer."""

import json
import re
from random import Random

import pytest

from fuzz.harnesses import HARNESSES
from fuzz.mutations import mutate
from fuzz.workbooks import unpacked
from oddsworth import OddsworthError


@pytest.mark.parametrize("name", HARNESSES)
def test_a_harness_accepts_its_sound_seeds(name, tmp_path):
    assert {HARNESSES[name].run(seed, tmp_path) for seed in HARNESSES[name].sound()} == {True}


@pytest.mark.parametrize("name", HARNESSES)
def test_a_harness_survives_old_findings_and_mutants(name, tmp_path):
    harness, random = HARNESSES[name], Random(0)
    seeds = harness.seeds(name)
    mutants = [mutate(random.choice(seeds), random) for _ in range(20)]
    assert {harness.run(content, tmp_path) for content in seeds + mutants} == {True, False}


def season(**keys):
    return json.dumps({"people": ["A", "B"], **keys}, ensure_ascii=False).encode()


def workbook(**changes):
    """One board, with some text after each of these opening tags."""
    parts = unpacked(b"Ann,1,2,3,4,5,6,7,8,9")
    for tag, more in changes.items():
        parts = re.sub(f"<{tag}\\b[^>]*>".encode(), rb"\g<0>" + more, parts, count=1)
    return parts


SHEET = b'<sheet name="Again" sheetId="2" r:id="one"/>'
FIRST_TEXT = b'<c t="s"><v>0</v></c>'
HINTS = b"".join(b"cast,a%d,b%d\nsame_match,a1+a2\n" % (n, n) for n in range(4000))
EXCLUSION = b"- {type: !Box {num: 1}, check: !Lights [1], map: {A: b}, exclude: [%b, []]}\n"
SIM = b"rule_set: !SomeoneIsDup\nsetA: [A]\nsetB: [b, %b]\nconstraints:\n"

# Each once raised someone else's error, took minutes, or drew a refusal as long as itself.
EXTREMES = {
    "a run of accents": (
        "season_json",
        lambda: season(people=["a" + "\u0301\u0316" * 500_000, "b"]),
        "cannot be a name",
    ),
    "a side said again and again": (
        "season_json",
        lambda: season(events=[{"booth": ["A" + " (left)" * 2000, "B"], "match": None}]),
        "nobody in the cast is called",
    ),
    "countless groups": ("season_json", lambda: season(groups=[{"size": 2}] * 999), "999 groups"),
    "hints in a vast cast": (
        "season_csv",
        lambda: b"event,left,right,result\n" + HINTS,
        "8,000 people",
    ),
    "exclusions in a vast cast": (
        "sim_ayto",
        lambda: SIM % (b"c," * 900) + EXCLUSION % b"nobody",
        "902 people",
    ),
    "blank lines": ("boards_csv", lambda: b"\n" * 1_500_001, "counting blank ones"),
    "a long text in every cell": (
        "boards_xlsx",
        lambda: workbook(t=b"a" * 100_000, sheetData=b"<row>%b</row>" % (FIRST_TEXT * 51)),
        "5,000,000 characters",
    ),
    "sheets that share a part": (
        "boards_xlsx",
        lambda: workbook(sheets=SHEET * 100),
        "not a readable workbook",
    ),
    "countless styles": (
        "boards_xlsx",
        lambda: workbook(cellXfs=b"<xf/>" * 300_000),
        "2,000,000 XML elements",
    ),
    "entities": (
        "boards_xlsx",
        lambda: workbook(t=b"&e;").replace(b"<sst", b'<!DOCTYPE a [<!ENTITY e "x">]><sst'),
        "not a readable workbook",
    ),
}


@pytest.mark.parametrize(("name", "make", "refusal"), EXTREMES.values(), ids=EXTREMES)
def test_an_extreme_file_is_refused(name, make, refusal, tmp_path):
    harness = HARNESSES[name]
    with pytest.raises(OddsworthError, match=refusal) as error:
        harness.check(harness.write(make(), tmp_path))
    assert len(str(error.value)) < 1000


@pytest.mark.parametrize(
    "text",
    [
        '{"people"\n:["A","B"]}',
        '{"people":["A","B"],"events' + " " * 2000 + '":[]}',
        '{"people":["A","B"],"\\u0065vents\u00a0":null}',
        '{\n"people":["A","B"]' + " " * 200_000 + "}",
    ],
    ids=["a colon below its key", "a long key", "an escaped key", "a long gap"],
)
def test_json_that_is_not_yaml_takes_an_event(text, tmp_path):
    assert HARNESSES["add_json"].run(text.encode(), tmp_path)
