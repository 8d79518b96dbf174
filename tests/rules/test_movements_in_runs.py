"""Movements work in the commands and the Python functions."""

import multiprocessing
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from tests.commands import execute, tetrisbatch
from tests.manual import shown_file
from tetrisbatch import InputError, Rules, height, heights

SLIDING = Rules(rotation=True, movements={"s": "slide"})
PACKAGE = Path(__file__).with_name("tetris-spin")
GAMES = "Q0,I0,Q6s2\nQ0,I0,Q2\nL0t1\nL0\n" * 500
HEIGHTS = "3\n5\n2\n3\n" * 500


def test_the_python_functions(tmp_path):
    assert height("Q0,I0,Q6s2", rules=SLIDING) == 3
    with pytest.raises(InputError, match=r"^1:4: movement m1 failed: ZeroDivisionError"):
        height("Q0,Q0m1", rules=Rules(movements={"m": lambda board, at, n: 1 // 0}))
    (tmp_path / "games").write_text("Q0,Q0m4\n" * 1000)
    rules = Rules(movements={"m": lambda board, at, column: at._replace(column=column, row=0)})
    assert set(heights(tmp_path / "games", rules=rules)) == {2}
    with pytest.raises(TypeError, match="movement m cannot be pickled"):
        list(heights(tmp_path / "games", rules=rules, workers=2, chunk_size=1000))
    with ProcessPoolExecutor(1) as executor, pytest.raises(TypeError, match="cannot be pickled"):
        heights(tmp_path / "games", rules=rules, executor=executor)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Options for a command that runs with the little package built and installed."""
    folder = tmp_path_factory.mktemp("spin")
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    execute(sys.executable, "-c", build, cwd=shutil.copytree(PACKAGE, folder / "source"))
    (wheel,) = folder.glob("*.whl")
    shutil.unpack_archive(wheel, folder / "site", "zip")
    (folder / "rules").write_text('rotation = true\n[movements]\ns = "slide"\nt = "spin"\n')
    (folder / "games").write_text(GAMES)
    return {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder / "site")}}


def test_the_manual_shows_the_package():
    assert (PACKAGE / "spin.py").read_text() == shown_file("extending.md", "spin.py")
    assert (PACKAGE / "pyproject.toml").read_text() == shown_file("extending.md", "pyproject.toml")


@pytest.mark.parametrize("workers", [1, 3])
def test_run_uses_the_package(installed, workers):
    options = "--rules=rules", "--chunk-size=1K", f"--workers={workers}"
    done = tetrisbatch("run", "games", "-", *options, stdin=GAMES + "Q0,Q0s1t\n", **installed)
    assert (done.returncode, done.stdout) == (1, HEIGHTS * 2)
    assert done.stderr.startswith("<stdin>:2001:4: Q0s1t is not a move: write a whole number")


def test_without_the_package_the_name_is_unknown(installed):
    done = tetrisbatch("run", "games", "--rules=rules", cwd=installed["cwd"])
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("rules:4:1: movement t: no installed package offers")


PROGRAM = """
import multiprocessing, sys
from tetrisbatch import InputError, Rules, heights
from spin import spin

def unimportable(board, at, quarters):
    return spin(board, at, quarters)

multiprocessing.set_start_method(sys.argv[1])
for movement in spin, unimportable:
    rules = Rules(rotation=True, movements={"s": "slide", "t": movement})
    try:
        print(sum(heights("games", rules=rules, workers=2, chunk_size=4000)))
    except InputError as error:
        print(error)
"""


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_every_start_method(installed, method):
    done = execute(sys.executable, "-c", PROGRAM, method, **installed)
    imported, unimportable = done.stdout.splitlines()
    assert (imported, done.stderr) == ("6500", "")
    failure = "movement t1 failed: it must be in a module that every worker can import"
    assert ("6500" if method == "fork" else failure) in unimportable
