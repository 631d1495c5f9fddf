"""A break of the public surface cannot land unnoticed."""

import pytest

from tests.surface import commands, names, snapshot


def test_the_surface_is_as_promised():
    if complaint := snapshot.complaint(snapshot.promised(), snapshot.current()):
        pytest.fail(complaint, pytrace=False)


def test_every_command_with_json_is_run():
    tree = commands.commands()
    with_json = {name for name, each in tree if any("--json" in p.opts for p in each.params)}
    assert set(map(commands.command_of, commands.RUNS)) == with_json


@pytest.mark.parametrize(
    ("changed", "verdict"),
    [
        (lambda game, days=10: None, ""),
        (lambda game, days=10, *, seed=0: None, "These are new"),
        (lambda game, days=10, seed=0: None, "These are new"),
        (lambda game, seed=0, days=10: None, "This breaks"),
        (lambda game, days=10, *, seed: None, "This breaks"),
        (lambda game, *, days=10: None, "This breaks"),
        (lambda game, days=9: None, "This breaks"),
        (lambda rules, days=10: None, "This breaks"),
        (lambda game: None, "This breaks"),
    ],
)
def test_a_break_is_told_from_an_addition(changed, verdict):
    before, now = (set(names.describe("f", f)) for f in (lambda game, days=10: None, changed))
    complaint = snapshot.complaint(before, now)
    assert complaint.startswith(verdict) if verdict else not complaint


def test_rewriting_cannot_hide_a_break(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "FILE", tmp_path / "surface.txt")
    monkeypatch.setattr(snapshot, "current", lambda: {"new", "old"})
    snapshot.FILE.write_text("old\n")
    snapshot.rewrite()
    assert snapshot.promised() == {"new", "old"}
    monkeypatch.setattr(snapshot, "current", lambda: {"newer", "old"})
    with pytest.raises(SystemExit, match=r"Bring back:\n  new$"):
        snapshot.rewrite()
    assert snapshot.promised() == {"new", "old"}
