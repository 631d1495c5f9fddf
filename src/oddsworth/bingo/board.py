"""A board, and the ways that people write one."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from oddsworth.bingo.rules import LINES, NUMBERS, SIDE, SQUARES, UNMARKABLE, Square, marks
from oddsworth.core.errors import InputError
from oddsworth.core.text import plural, shorten

EXAMPLE = "8 7 10/11 18 11/10 7 12"

_NUMERAL = re.compile(r"[-+]?\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?")
_ROW_BREAK = re.compile(r"[/;|\n\])]")
_WORD = re.compile(r"[^\s,\[(]+")


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """A player's numbers: `Board("8 7 10/11 18 11/10 7 12")`, a list of rows, or a flat list.

    Boards with the same numbers in the same squares are equal. `board[row, column]` counts from 0.
    """

    rows: tuple[tuple[int, ...], ...]

    def __init__(self, board: BoardLike) -> None:
        object.__setattr__(self, "rows", board.rows if isinstance(board, Board) else _rows(board))

    def __getitem__(self, square: Square) -> int:
        row, column = square
        return self.rows[row][column]

    def __str__(self) -> str:
        return "/".join(" ".join(map(str, row)) for row in self.rows)

    def __repr__(self) -> str:
        return f"Board({str(self)!r})"

    @property
    def can_win(self) -> bool:
        """Is there a line without a number that no roll marks (1, 13, 17 or 19)?"""
        return any(all(self[square] not in UNMARKABLE for square in line) for line in LINES)


BoardLike: TypeAlias = Board | str | Iterable[int] | Iterable[Iterable[int]]


def choices(board: Board, total: int, marked: frozenset[Square] = frozenset()) -> list[Square]:
    """The squares that a roll can mark, in reading order."""
    return [square for square in SQUARES if square not in marked and marks(total, board[square])]


def numeral(cell: str) -> float | None:
    """The number in a cell, however a spreadsheet spells it: 12, 12.0, 12,0, '12 or ="12"."""
    bare = unicodedata.normalize("NFKC", cell).lstrip("=").strip("'\" ")
    return float(bare.replace(",", ".")) if _NUMERAL.fullmatch(bare) else None


def words(text: str) -> list[list[str]]:
    """Typed text, split into rows of words."""
    rows = map(_WORD.findall, _ROW_BREAK.split(unicodedata.normalize("NFKC", text)))
    return [row for row in rows if row]


def _rows(board: object) -> tuple[tuple[int, ...], ...]:
    """The checked rows of a board in any of its forms."""
    rows = _written_rows(board)
    numbers = _numbers([cell for row in rows for cell in row])
    if len(numbers) != len(SQUARES):
        raise InputError(
            f"A board needs {len(SQUARES)} numbers, but this one has {len(numbers):,}. "
            f"Write it like {EXAMPLE}."
        )
    if len(rows) not in (1, len(SQUARES)) and any(len(row) != SIDE for row in rows):
        lengths = ", ".join(str(len(row)) for row in rows)
        raise InputError(
            f"A board needs {SIDE} rows of {SIDE}, but this one has "
            f"{plural(len(rows), 'row')} of {lengths}. Write it like {EXAMPLE}."
        )
    return tuple(numbers[start : start + SIDE] for start in range(0, len(numbers), SIDE))


def _written_rows(board: object) -> list[list[object]]:
    """The cells as they were grouped. In a flat list, each is a group of its own."""
    if isinstance(board, str):
        return [list(row) for row in words(board)]
    if not isinstance(board, Iterable) or isinstance(board, Mapping | set | frozenset | bytes):
        raise InputError(f"{shorten(repr(board), 40)} is not a board. Write it like {EXAMPLE}.")
    rows: list[list[object]] = []
    for part in board:
        if isinstance(part, str) and _holds_several(part):
            rows += _written_rows(part)
        else:
            is_row = isinstance(part, Iterable) and not isinstance(part, str | Mapping)
            rows.append(list(part) if is_row else [part])
    return rows


def _holds_several(cell: str) -> bool:
    """Is it a row or a board in one cell, rather than a number or a stray word like 'n/a'?"""
    parts = (word for row in words(cell) for word in row)
    return numeral(cell) is None and sum(numeral(part) is not None for part in parts) > 1


def _numbers(cells: list[object]) -> tuple[int, ...]:
    """The cells as numbers, or a refusal that names those that cannot be on a board."""
    spellings = [str(cell) for cell in cells]
    values = [numeral(spelling) for spelling in spellings]
    wrong = {
        shorten(repr(spelling) if value is None else spelling, 24): None
        for spelling, value in zip(spellings, values, strict=True)
        if value not in NUMBERS
    }
    if wrong:
        raise InputError(
            f"{' and '.join(list(wrong)[: len(SQUARES)])} cannot be on a board. "
            f"Use whole numbers from {NUMBERS[0]} to {NUMBERS[-1]}."
        )
    return tuple(int(value) for value in values if value is not None)
