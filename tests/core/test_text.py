import pytest

from oddsworth.core.text import brief, plural, printable, shorten, spreadsheet_text


def test_only_what_steers_a_terminal_is_spelt_out():
    assert printable("Zoë 日本 👩\u200d💻") == "Zoë 日本 👩\u200d💻"
    assert printable("a\n\x1b\u202e\ud800") == r"a\n\x1b\u202e\ud800"


def test_long_text_keeps_both_ends():
    assert shorten("abcdefghi", 9) == "abcdefghi"
    assert shorten("abcdefghij", 9) == "abcd...ij"


def test_any_value_can_be_shown():
    assert brief(10**5000) == "<int>"
    assert len(brief("a" * 1000)) == 120


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-a", "@a", " =1"])
def test_a_formula_stays_text(formula):
    assert spreadsheet_text(formula) == f"'{formula}"
    assert spreadsheet_text(f"a{formula}") == f"a{formula}"


def test_plurals():
    assert [plural(n, "die", "dice") for n in (0, 1, 1200)] == ["0 dice", "1 die", "1,200 dice"]
