"""The public surface as sorted lines. `make surface` adds the new ones to surface.txt."""

import re
import sys
from pathlib import Path

from tests.surface import commands, names, routes

FILE = Path(__file__).with_name("surface.txt")
HEADING = "# What must keep working for ever. `make surface` adds lines; none may change or go.\n"


def current():
    lines = {*names.lines(), *commands.lines(), *routes.lines()}
    return lines - _stems(lines)


def _stems(lines):
    """The JSON keys that these lines say more of. A null that is filled in breaks nothing."""
    printed = (line for line in lines if " --json prints ." in line)
    return {line[: mark.start()] for line in printed for mark in re.finditer(r"[.:\[]", line)}


def promised():
    return {line for line in FILE.read_text("utf-8").splitlines() if not line.startswith("#")}


def complaint(before, now):
    """What is wrong with going from one surface to the other, if anything."""
    if broken := before - now - _stems(now):
        return _listed("This breaks the public surface. Bring back:", broken)
    if added := now - before:
        return _listed("These are new. Make them private, or promise them: make surface", added)
    return ""


def _listed(heading, lines):
    return "\n  ".join([heading, *sorted(lines)])


def rewrite():
    before, now = promised(), current()
    if before - now - _stems(now):
        sys.exit(complaint(before, now))
    FILE.write_text(HEADING + "".join(f"{line}\n" for line in sorted(now)), "utf-8")
    print(f"Lines added to {FILE.name}: {len(now - before)}")


if __name__ == "__main__":
    rewrite()
