"""The example files: inside the package once it is installed, and beside `src` in a clone."""

from pathlib import Path


def example_files() -> dict[str, Path]:
    """Every example, by its file's name."""
    package = Path(__file__).parents[1]
    folder = package / "examples"
    if not folder.is_dir():
        folder = package.parents[1] / "examples"
    return {path.name: path for path in sorted(folder.iterdir()) if path.is_file()}
