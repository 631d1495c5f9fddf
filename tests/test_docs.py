"""Runs the examples of the README and of every page in docs/, in a scratch folder.

- In a `console` block, each `$ oddsworth ...` must print what follows it, refusals included.
  Other commands are skipped.
- `python` blocks must run, and `pycon` blocks are doctests. Those of one page share their names.
- `...` stands for any text.
- A block under `<!-- save as NAME -->` is written to that file instead. One under
  `<!-- from PATH -->` must quote that file. One under `<!-- not run: WHY -->` is skipped.
"""

import doctest
import re
import shlex
import shutil
import sys
from pathlib import Path
from types import ModuleType

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- ([^\n]*) -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def fits(shown, printed):
    pattern = ".*".join(map(re.escape, re.split(r"\n?\.\.\.\n?", shown.strip())))
    return re.fullmatch(pattern, printed.strip(), re.DOTALL) is not None


def run_console(block, cli):
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        if program != "oddsworth" or {"|", ">", "&&"} & set(arguments):
            continue
        run = cli(*arguments)
        assert run.status == (2 if shown.startswith("Error:") else 0), f"$ {command}\n{run.err}"
        printed = run.err[run.err.index("Error:") :] if run.status else run.out
        assert not shown.strip() or fits(shown, printed), f"$ {command}\n{printed}"


def run_pycon(block, names, page):
    examples, failures = doctest.DocTestParser().get_doctest(block, {}, page.name, None, 0), []
    examples.globs = names
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    runner.run(examples, out=failures.append, clear_globs=False)
    assert not failures, "".join(failures)


@each_page
def test_the_examples_give_what_the_page_shows(page, cli, capsys, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "docs/pictures").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "page", module := ModuleType("page"))
    for remark, language, block in BLOCK.findall(page.read_text("utf-8")):
        if remark.startswith("not run: "):
            continue
        if remark.startswith("save as "):
            Path(remark.removeprefix("save as ")).write_text(block, "utf-8")
        elif remark.startswith("from "):
            assert fits(f"...{block}...", (ROOT / remark.removeprefix("from ")).read_text("utf-8"))
        elif language == "console":
            run_console(block, cli)
        elif language == "pycon":
            run_pycon(block, vars(module), page)
        elif language == "python":
            exec(compile(block, page.name, "exec"), vars(module))
            capsys.readouterr()


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def links(page):
    """Each link within the project, as its file and its anchor."""
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / (file or page.name)).resolve(), anchor) for file, anchor in found]


def anchors(page):
    """The page's headings, as GitHub names them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def broken_links(page):
    """A heading that a page has twice is no safe target either."""
    return [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchors(file).count(anchor) != 1)
    ]


@each_page
def test_links_lead_to_files_and_headings(page):
    assert broken_links(page) == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES[1:]) <= {file for file, _ in links(PAGES[0])}
    shown = {file for page in PAGES for file, _ in links(page)}
    assert set((ROOT / "docs/pictures").iterdir()) <= shown


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# Why `so`?\n[a](#why-so) [b](page.md#how) [c](gone.md) [d](page.md)", "utf-8")
    assert broken_links(page) == ["page.md#how", "gone.md#"]


def test_a_wrong_example_is_caught(cli):
    command = "$ oddsworth solve little-cooperation\n"
    run_console(f"{command}You win 47.28% ...\n...\n$ make test\nskipped\n", cli)
    for shown in "You win 47.29% ...", "You win 47.28% of games: 148901/314928", "Error: ...":
        with pytest.raises(AssertionError):
            run_console(command + shown, cli)
    with pytest.raises(AssertionError):
        run_pycon(">>> 1 + 1\n3\n", {}, PAGES[0])
