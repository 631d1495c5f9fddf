"""Opening a season, in whichever form it is kept."""

from os import PathLike
from pathlib import Path

from oddsworth.ayto.season.fields import Field
from oddsworth.ayto.season.record import Season
from oddsworth.core.documents import parse_document
from oddsworth.core.reading import check_size, read_bytes


def read_season(path: str | PathLike[str]) -> Season:
    """The season in a file: our YAML or JSON, sim-ayto's YAML, or a table in CSV or xlsx."""
    return parse_season(read_bytes(Path(path)), Path(path))


def parse_season(content: bytes, path: Path) -> Season:
    """The season in the content of a file that has this name."""
    check_size(content, path)
    return Season._read(Field(parse_document(content, path), source=str(path)))
