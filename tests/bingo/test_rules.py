import json
import pickle
from fractions import Fraction

import pytest
from hypothesis import given, settings
from openpyxl import Workbook

from oddsworth import InputError, LimitError, bingo
from oddsworth.bingo import Board, Rules, read_boards
from oddsworth.bingo.board import example
from tests.bingo.test_kernel import house_fields, house_rules, lines_of

SIZES = range(2, 6)


@pytest.mark.parametrize(
    ("rules", "error", "words"),
    [
        ({"dice": "3x6"}, InputError, "like 3d6"),
        ({"dice": 2}, InputError, "like 3d6"),
        ({"dice": "0d6"}, InputError, "from 1 to 6"),
        ({"dice": "999999999d6"}, InputError, "from 1 to 6"),
        ({"dice": "2d1"}, InputError, "2 or more"),
        ({"dice": "2d51"}, LimitError, "the limit is 100"),
        ({"numbers": (0, 9)}, InputError, "from 1 to 100"),
        ({"numbers": (9, 8)}, InputError, "from 9 to 100"),
        ({"numbers": range(1, 3)}, InputError, r"like \(1, 30\)"),
        ({"marking": "exactly"}, InputError, "Did you mean 'exact'"),
        ({"size": 6}, InputError, "from 2 to 5"),
        ({"numbers": (13, 13)}, InputError, "No board can win"),
        ({"numbers": (13, 20), "marking": "exact"}, InputError, "No board can win"),
        ({"dice": "6d6", "numbers": (1, 6)}, LimitError, "about 139,968 rolls"),
    ],
)
def test_bad_rules_are_refused(rules, error, words):
    with pytest.raises(error, match=words):
        Rules(**rules)


def test_rules_have_one_spelling():
    assert {Rules(" D20", [1, 30], "Exact")} == {Rules("1d20", (1, 30), "exact")}


def test_a_board_keeps_its_rules():
    rules = Rules("d4", (1, 30), size=2)
    board = Board("30 4/9 7", rules)
    assert board._masks == (0b1111, 0b0011, 0b0101, 0b0010)
    assert Board(board) == pickle.loads(pickle.dumps(board)) == eval(repr(board)) == board
    assert Board(board, Rules(numbers=(1, 30), size=2)) != board
    assert bingo.play(board, random=3, games=9).players[-1].board.rules == rules
    with pytest.raises(InputError, match="30 cannot be on a board"):
        Board(board, Rules(size=2))
    with pytest.raises(InputError, match="different rules"):
        bingo.play([board, [7] * 9])
    with pytest.raises(InputError, match="not a set of rules"):
        bingo.play(random=1, rules="3d6")


@settings(max_examples=30)
@given(house_rules())
def test_the_example_in_messages_is_a_board(rules):
    assert len(Board(example(rules), rules).rows) == rules.size


@pytest.mark.parametrize("game", [bingo.play, bingo.replay])
def test_a_field_that_would_play_for_ever_is_refused(game):
    with pytest.raises(LimitError, match=r"about 139,968 rolls.*such as"):
        game([[6] * 9], rules=Rules("6d6"))
    with pytest.raises(InputError, match="every line holds an 18 or 30, which no roll marks"):
        game("18 30/30 18", rules=Rules("2d6", (1, 30), "exact", 2))


@settings(max_examples=25)
@given(house_fields())
def test_a_replay_follows_the_house_rules(field):
    game = bingo.replay(field, seed=0)
    rules = game.rules
    for card in game.players:
        marked = set()
        for total, square in zip(game.rolls, card.marks, strict=True):
            assert not any(line <= marked for line in lines_of(rules.size))
            numbers = dict(enumerate(sum(card.board.rows, ())))
            exact = rules.marking == "exact"
            fitting = {i for i, n in numbers.items() if (n == total if exact else n % total == 0)}
            picked = {square[0] * rules.size + square[1]} if square else set()
            assert picked <= fitting - marked
            assert bool(picked) == bool(fitting - marked)
            marked |= picked
        assert (card in game.winners) == any(line <= marked for line in lines_of(rules.size))
    assert game.winners


def test_odds_by_roll_on_large_boards(monkeypatch):
    assert bingo.odds_by_roll([7] * 16, [7] * 4, rules=Rules(size=4)) == {4: Fraction(10, 1820)}
    monkeypatch.setattr(bingo.game, "MOST_STEPS", 10_000)
    with pytest.raises(LimitError, match="too many ways"):
        bingo.odds_by_roll([7] * 25, [7] * 20, rules=Rules(size=5))


def two_boards(size):
    numbers = [(7 * square) % 19 + 2 for square in range(size * size + 3)]
    rules = Rules(size=size)
    return {"Zoë": Board(numbers[:-3], rules), "Bo": Board(numbers[3:], rules)}


def layouts(size):
    """Tables of the same two boards."""
    field, steps = two_boards(size), range(1, size + 1)
    flat = [[name, *sum(board.rows, ())] for name, board in field.items()]
    numbered = [["name", *(f"Square {n + 1}" for n in range(size * size))], *flat]
    (_, one), (_, other) = field.items()
    return {
        "no header": flat,
        "title": [["Class", 4, "Room", 12], [], *numbered],
        "numbered": [["Name", *range(1, size * size + 1)], *flat],
        "columns reversed": [row[::-1] for row in numbered],
        "spreadsheet": [["name", *(f"{c}{r}" for r in steps for c in "abcde"[:size])], *flat],
        "rows and columns": [["name", *(f"r{r}c{c}" for r in steps for c in steps)], *flat],
        "timestamps": [["2026-02-01 09:00", name, *map(float, rest)] for name, *rest in flat],
        "one cell": [["name", "board"], *([name, str(board)] for name, board in field.items())],
        "blocks": [["Ours"], [], ["Zoë"], *one.rows, [], ["Bo"], *other.rows],
        "tight blocks": [["Zoë"], *one.rows, ["Bo"], *other.rows],
        "abreast": [
            ["Zoë", *[""] * size, "Bo"],
            *([*a, "", *b] for a, b in zip(one.rows, other.rows, strict=True)),
        ],
        "beside": [
            ["" if r else name, *row] for name in field for r, row in enumerate(field[name].rows)
        ],
    }


def saved(rows, path):
    if path.suffix == ".xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        path.write_text("\n".join(";".join(map(str, row)) for row in rows), "cp1252")
    return path


def check_reading(path, size):
    assert read_boards(path, rules=Rules(size=size)) == two_boards(size)
    for other in set(SIZES) - {size}:
        with pytest.raises(InputError, match=f"use --size {size}"):
            read_boards(path, rules=Rules(size=other))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("layout", layouts(3))
def test_every_layout_reads_at_its_size_and_names_it_at_any_other(tmp_path, layout, size):
    check_reading(saved(layouts(size)[layout], tmp_path / "boards.csv"), size)


@pytest.mark.parametrize("size", SIZES)
def test_so_do_workbooks_and_documents(tmp_path, size):
    check_reading(saved(layouts(size)["blocks"], tmp_path / "boards.xlsx"), size)
    rows = {name: board.rows for name, board in two_boards(size).items()}
    path = tmp_path / "boards.json"
    path.write_text(json.dumps({"boards": rows}))
    check_reading(path, size)
    for listed in (list(rows.values()), [sum(board, ()) for board in rows.values()]):
        path.write_text(json.dumps(listed))
        read = read_boards(path, rules=Rules(size=size))
        assert [board.rows for board in read.values()] == list(rows.values())


def test_traditional_cards_have_bingo_over_their_columns(tmp_path):
    field, path = two_boards(5), tmp_path / "boards.csv"
    blocks = [row for name in field for row in ([name], "BINGO", *field[name].rows)]
    header = ["name", *(f"{letter}{row + 1}" for letter in "BINGO" for row in range(5))]
    by_column = [[name, *sum(zip(*field[name].rows, strict=True), ())] for name in field]
    for rows in (blocks, [header, *by_column]):
        assert read_boards(saved(rows, path), rules=Rules(size=5)) == field
