"""The examples in the README and the manual print what they show."""

import doctest
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.commands import DATA, ROOT, script

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


@pytest.fixture(autouse=True)
def beside_the_data(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(DATA)
    (tmp_path / "tetrisbatch").mkdir()
    shutil.copy(ROOT / "tetrisbatch" / "reference.py", tmp_path / "tetrisbatch")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(script('tetris')).parent}:{os.environ['PATH']}")


@pytest.mark.parametrize(
    "page",
    [
        *("README.md", "docs/command-line.md", "docs/results.md", "docs/tables.md"),
        *("docs/formats.md", "docs/fillit.md", "docs/goban.md"),
    ],
)
def test_console_examples(page):
    examples = re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]
    assert examples
    for example in examples:
        command, _, shown = example.partition("\n")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        assert subprocess.run(command, shell=True, text=True, **pipes).stdout == shown


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/results.md", "docs/tables.md", "docs/fillit.md"]
)
def test_python_examples(page):
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()
