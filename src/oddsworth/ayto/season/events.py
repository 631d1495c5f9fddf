"""What can happen in a season, once its names have been checked and turned into people."""

from dataclasses import dataclass
from typing import TypeAlias

from oddsworth.ayto.season.cast import Pair, Person


@dataclass(frozen=True)
class Booth:
    """Is this pair a match? None if the booth was sold.

    A match may come with more: the further pairs in `also` match too, and with `only`, nobody in
    any of these pairs has a further partner, unless it is one of `unless`.
    """

    pair: Pair
    match: bool | None
    also: tuple[Pair, ...] = ()
    only: bool = False
    unless: tuple[Person, ...] = ()
    day: int = 1


@dataclass(frozen=True)
class Ceremony:
    """`beams` of these pairs match; None if the ceremony was sold. Nobody is seated twice."""

    pairs: tuple[Pair, ...]
    beams: int | None
    day: int = 1


@dataclass(frozen=True)
class SameMatch:
    """These two share a partner."""

    people: Pair
    day: int = 1


@dataclass(frozen=True)
class GroupSize:
    """This person is one of exactly `size` who share a partner."""

    person: Person
    size: int
    day: int = 1


Event: TypeAlias = Booth | Ceremony | SameMatch | GroupSize
