from pathlib import Path

import pytest

from oddsworth import InputError
from oddsworth.views import pictures


@pytest.mark.parametrize(("name", "opening"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml")])
def test_the_same_picture_gives_the_same_bytes_whatever_its_title(tmp_path, name, opening):
    def drawn():
        picture = pictures.figure(2, 2)
        pictures.dress(picture.add_subplot(), "$\\x{$ 日本")
        pictures.save_picture(picture, tmp_path / name)
        return (tmp_path / name).read_bytes()

    first = drawn()
    assert first.startswith(opening)
    assert drawn() == first


def test_other_formats_are_refused():
    with pytest.raises(InputError, match=r"\.png or \.svg"):
        pictures.picture_format(Path("a.jpg"))
