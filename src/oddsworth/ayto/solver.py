"""The solver that users play against."""

from collections.abc import Iterable, Iterator

from oddsworth.ayto.answers import checked_beams, checked_couple, checked_match, checked_seating
from oddsworth.ayto.matchings import Couple, Question, Seating, unpack
from oddsworth.ayto.position import Grid, Position
from oddsworth.ayto.strategy import Strategy
from oddsworth.core.errors import InputError
from oddsworth.core.text import plural


class Solver:
    """Finds a hidden matching of 2 to 11 `couples` within `days`, from the answers alone.

    `strategy` is "entropy", "minimax" or the alias "best". The same arguments and answers always
    give the same moves. Asking for a move changes nothing, and any booth or seating may be
    recorded in its place, in any order. People are counted from 0 on each side.
    """

    def __init__(
        self, couples: int = 10, days: int = 10, strategy: str = "entropy", seed: int = 0
    ) -> None:
        self._strategy = Strategy.of(couples, days, strategy, seed)
        self._now = Position(self._strategy.couples)

    def __repr__(self) -> str:
        plan, left = self._strategy, plural(self.remaining, "matching")
        return (
            f"<Solver of {plan.couples} couples by {plan.name}: "
            f"day {self.day} of {plan.days}, {left} left>"
        )

    @property
    def day(self) -> int:
        """Today, counted from 1. Each ceremony ends a day, and play may go on past the last."""
        return self._now.day

    @property
    def remaining(self) -> int:
        """How many matchings fit every answer so far."""
        return self._now.remaining

    def matchings(self) -> Iterator[Seating]:
        """The matchings that fit every answer so far."""
        return (unpack(int(packed), self._now.couples) for packed in self._now.matchings())

    def probabilities(self) -> Grid:
        """At [left][right], the exact probability that those two are a match."""
        return self._now.probabilities()

    def next_booth(self) -> Couple:
        """The best couple to send to the booth, as (left, right)."""
        return self._strategy.booth(self._now)

    def next_ceremony(self) -> Seating:
        """The seating to try, with `seating[left] == right`."""
        return self._strategy.ceremony(self._now)

    def record_booth(self, couple: Couple, match: bool) -> None:
        """Learn whether a couple is a match. A contradiction is refused and changes nothing."""
        couple, match = checked_couple(couple, self._now.couples), checked_match(match)
        after = self._now.after_booth(couple, match)
        if not after.remaining:
            raise _contradiction(f"{couple} {'cannot' if match else 'must'} be a match")
        self._now = after

    def record_ceremony(self, seating: Iterable[int], beams: int) -> None:
        """Learn how many seated couples match. A contradiction is refused and changes nothing."""
        couples = self._now.couples
        seating, beams = checked_seating(seating, couples), checked_beams(beams, couples)
        after = self._now.after_ceremony(seating, beams)
        if not after.remaining:
            answers = Question.of(enumerate(seating)).answers(self._now.matchings())
            possible = " or ".join(str(lit) for lit in range(couples + 1) if lit in answers)
            raise _contradiction(f"the beams for {seating} must number {possible}, not {beams}")
        self._now = after


def _contradiction(known: str) -> InputError:
    return InputError(
        f"That contradicts the earlier answers, by which {known}. "
        "Nothing was recorded: check this answer and the earlier ones."
    )
