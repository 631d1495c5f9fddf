"""Everything that a contest records, as plain values."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias

from oddsworth.bingo.board import Board
from oddsworth.bingo.rules import STANDARD, Rules
from oddsworth.core.numbers import Number

RECORD_NAME, RECORD_BOARD = "The Record", "7 18 8/20 12 20/11 18 7"

How: TypeAlias = Literal["record", "first", "duel", "returned"]


class Entrant(NamedTuple):
    """A current entry. Each submission, a replacement too, takes the next `serial`."""

    serial: int
    key: str
    name: str
    board: Board
    owner: str | None
    since: str


class Reign(NamedTuple):
    """One spell as champion, by the submission `serial`.

    The board on record has no `key`. A champion who has withdrawn has neither `key` nor `name`.
    """

    serial: int
    key: str | None
    name: str | None
    board: Board
    how: How
    share: Number | None
    since: str


@dataclass(frozen=True, kw_only=True)
class Ledger:
    """A contest at one moment. `entrants` are by name key, in order of submission."""

    rules: Rules
    seed: int
    title: str = ""
    closed: bool = False
    hide: bool = False
    revision: int = 0
    submissions: int = 0
    entrants: dict[str, Entrant] = field(default_factory=dict)
    reigns: tuple[Reign, ...] = ()

    @property
    def hidden(self) -> bool:
        """Are the boards a secret just now?"""
        return self.hide and not self.closed

    @property
    def boards(self) -> dict[str, Board]:
        """The field in order of name, so that no ranking depends on who submitted first."""
        return {entrant.name: entrant.board for _, entrant in sorted(self.entrants.items())}


def opening(rules: Rules, seed: int) -> Ledger:
    """A contest that nobody has entered. Its revision is 0 until it is stored."""
    record = Reign(0, None, RECORD_NAME, Board(RECORD_BOARD), "record", None, now())
    return Ledger(rules=rules, seed=seed, reigns=(record,) if rules == STANDARD else ())


def now() -> str:
    """The time in UTC, as ISO 8601."""
    return datetime.now(UTC).isoformat(timespec="seconds")
