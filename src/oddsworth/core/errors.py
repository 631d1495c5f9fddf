"""The errors that Oddsworth raises on purpose. Each message names the cause and the cure."""

import difflib
from collections.abc import Iterable
from numbers import Integral


class OddsworthError(Exception):
    """Any refusal. The command line prints its message and exits with status 2."""


class InputError(OddsworthError, ValueError):
    """An argument or a file is wrong."""


class RulesError(InputError):
    """A game's rules hold a mistake."""


class LimitError(OddsworthError):
    """The input may be fine, but the work is past a stated limit."""


def whole(name: str, value: object, least: int, most: int | None = None) -> int:
    """Return `value` as an int, or refuse it unless it is a whole number in range."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if least <= number and (most is None or number <= most):
            return number
    span = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
    raise InputError(f"{name} must be a whole number {span}, not {value!r}.")


def suggest(word: str, known: Iterable[str], most: int = 12) -> str:
    """A sentence that offers the nearest of the `known` words, or else lists them."""
    spellings = {name.casefold(): name for name in known}
    if near := difflib.get_close_matches(word.casefold(), spellings, n=1):
        return f"Did you mean {spellings[near[0]]!r}?"
    if not spellings:
        return "There are none."
    more = ", ..." if len(spellings) > most else "."
    return "Choose from: " + ", ".join(list(spellings.values())[:most]) + more
