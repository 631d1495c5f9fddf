"""Changes to whole words and lines. Random bytes seldom get past a parser; these mostly do."""

import re
from random import Random

_WORD = re.compile(r"[\w.!]+")
_AWKWARD = (
    *("", " ", "0", "-1", "1.5", "2,0", "1e999", "nan", "9" * 5000, "\u0663", "\u00b2", "\u00bd"),
    *("null", "~", "true", "no", "sold", "?", "#", "# a", "=1", "'", '"', '""', "12:30", "a@b"),
    *("[]", "{}", "[[]]", "[a, b]", "{a: b}", "&a", "&a x", "*a", "!a", "? a", "|", ">", "- -"),
    *("---", "...", "%YAML 1.1\n---\n", "```", "//", "/*", "*/", "sep=;", "\n", "\r", "\t", "\n\n"),
    *(",", ",,", ";", ":", ": ", "/", "+", " (left)", " (right)", "\\ud800", "\\u0000", "\\n"),
    *("\ufeff", "\u200b", "\xa0", "\x85", "\u2028", "\x1a", "\x1b", "\u0301", "\u0130", "\ufdfa"),
    *("name", "board", "players", "first name", "a1", "B,I,N,G,O", "people", "groups", "events"),
)
_ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")


def mutate(content: bytes, random: Random) -> bytes:
    """The content with one change, and now and then saved in another encoding."""
    text = random.choice((_word, _word, _word, _line))(content.decode(errors="replace"), random)
    return text.encode(random.choice(_ENCODINGS) if random.random() < 0.02 else "utf-8", "replace")


def _word(text: str, random: Random) -> str:
    """Replace a word or add to it, in one place or in all."""
    if not (words := list(_WORD.finditer(text))):
        return text + random.choice(_AWKWARD)
    word = random.choice(words)
    other = random.choice((random.choice(words)[0], random.choice(_AWKWARD)))
    other *= random.choices((1, 2, 40, 1200), (40, 2, 1, 1))[0] if len(other) < 12 else 1
    new = random.choice((other, other, other, word[0] + other, other + word[0], f'"{other}"'))
    if random.random() < 0.15:
        return text.replace(word[0], new, 50)
    return text[: word.start()] + new + text[word.end() :]


def _line(text: str, random: Random) -> str:
    """Drop, move, copy or repeat a few lines."""
    lines = text.split("\n")
    start = random.randrange(len(lines))
    run = lines[start : start + random.randint(1, 4)]
    if random.random() < 0.5:
        del lines[start : start + len(run)]
    at = random.randint(0, len(lines))
    lines[at:at] = run * random.choices((0, 1, 2, 30), (8, 12, 2, 1))[0]
    return "\n".join(lines)
