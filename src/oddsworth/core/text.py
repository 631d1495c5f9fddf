"""People's text, made safe to show."""

import unicodedata

_INVISIBLE = {"Cc", "Cs", "Zl", "Zp"}
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(ascii(letter)[1:-1] if _steers(letter) else letter for letter in text)


def shorten(text: str, width: int = 80) -> str:
    """`text`, without its middle if it is wider than `width`."""
    if len(text) <= width:
        return text
    tail = (width - 3) // 3
    return f"{text[: width - 3 - tail]}...{text[len(text) - tail :]}"


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    """A count with its noun: '1 board', '1,200 boards'."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def _steers(letter: str) -> bool:
    return (
        unicodedata.category(letter) in _INVISIBLE
        or unicodedata.bidirectional(letter) in _REORDERING
    )
