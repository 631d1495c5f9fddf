from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_examples_are_copied_and_nothing_is_overwritten(cli, tmp_path):
    (tmp_path / "boards.csv").write_text("mine")
    done = cli("examples", tmp_path, "--json").json
    assert done["kept"] == ["boards.csv"]
    assert (tmp_path / "boards.csv").read_text() == "mine"
    assert {"lighthouse.py", "season.yaml"} <= set(done["copied"])
    for name in done["copied"]:
        assert (tmp_path / name).read_bytes() == (EXAMPLES / name).read_bytes()


def test_a_file_in_the_folder_s_place_is_refused(cli, tmp_path):
    (tmp_path / "taken").touch()
    assert "Cannot make the folder" in cli("examples", tmp_path / "taken").refusal
