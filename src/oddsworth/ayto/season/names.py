"""From names as people type them to the people of a cast, and back."""

import re
from collections.abc import Iterable, Sequence

from oddsworth.ayto.season.cast import Cast, Pair, Person, Side
from oddsworth.core.errors import InputError, suggest
from oddsworth.core.text import normalize, shorten

SIDES: tuple[Side, Side] = ("left", "right")

_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_LOOKALIKES = str.maketrans("\u2018\u2019\u02bc\u2010\u2013\u0131", "'''--i")


def tidy(name: str) -> str:
    """A name as it is shown: without stray spaces, and with its accents composed."""
    return " ".join(normalize("NFC", name.translate(_UNSEEN)).split())


def key(name: str) -> str:
    """What all spellings of one name share, whatever their case and their Unicode form."""
    folded = normalize("NFKC", normalize("NFKD", name).casefold())
    return tidy(folded).translate(_LOOKALIKES).replace("i\u0307", "i")  # Turkish has four i's.


def side_of(cast: Cast, person: Person) -> Side:
    return "left" if person < len(cast.left) else "right"


def called(cast: Cast, name: str) -> list[Person]:
    """Who has this name: one person, or one of each side. 'Alex (left)' tells those apart."""
    typed = key(name)
    found = _spelt(cast, typed)
    if not found and (marked := re.fullmatch(r"(.*?) ?\((left|right)\)", typed)):
        found = [p for p in _spelt(cast, marked[1]) if side_of(cast, p) == marked[2]]
    if not found:
        advice = suggest(shorten(tidy(name)), cast.names, most=len(cast.names))
        raise InputError(f"nobody in the cast is called {shorten(name)!r}. {advice}")
    return found


def _spelt(cast: Cast, typed: str) -> list[Person]:
    return [person for person, known in enumerate(cast.names) if key(known) == typed]


def person_of(cast: Cast, name: str, likely: Iterable[Side | None] = ()) -> Person:
    """The person with this name. If both sides have one, only one side may be `likely`."""
    found, sides = called(cast, name), set(likely)
    if len(found) > 1:
        found = [person for person in found if side_of(cast, person) in sides]
    if len(found) != 1:
        name = tidy(name)
        raise InputError(f"both sides have a {name!r}. Write '{name} (left)' or '{name} (right)'.")
    return found[0]


def pair_of(cast: Cast, a: str, b: str) -> Pair:
    """The couple with these names, in either order. If both orders fit, the first is the left."""
    ones, others = called(cast, a), called(cast, b)
    for one in ones:
        for other in others:
            if side_of(cast, one) != side_of(cast, other) if cast.has_sides else one != other:
                return min(one, other), max(one, other)
    a, b = cast.names[ones[0]], cast.names[others[0]]
    if ones == others:
        raise InputError(f"{a!r} is both halves of a couple. Change one of the names.")
    raise InputError(
        f"{a!r} and {b!r} are both on the {side_of(cast, ones[0])}. "
        "A couple takes one person from each side."
    )


def seated(cast: Cast, seating: Sequence[Pair], pair: Pair) -> tuple[Pair, ...]:
    """A seating with one more couple."""
    for earlier in seating:
        for person in sorted({*earlier} & {*pair}):
            first, second = (cast.names[sum(couple) - person] for couple in (earlier, pair))
            raise InputError(
                f"{cast.names[person]!r} is seated twice, with {first!r} and with {second!r}. "
                "Correct or remove one of these couples."
            )
    return (*seating, pair)


def name_of(cast: Cast, person: Person) -> str:
    """A name that stands for this person alone, even outside a couple."""
    name = cast.names[person]
    return f"{name} ({side_of(cast, person)})" if len(called(cast, name)) > 1 else name
