"""Movements in the engine, the commands and the Python functions."""

import multiprocessing
import os
import shutil
import sys
import tempfile
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.commands import execute, tetrisbatch
from tests.tools.show.transcripts import blocks
from tetrisbatch import Board, InputError, Rules, height, heights
from tetrisbatch._engine import BLOCK, borrowed, movements
from tetrisbatch._rules.moves import explain, words

SLIDING = Rules(rotation=True, movements={"s": "slide"})
PACKAGE = Path(__file__).with_name("tetris-spin")
GAMES = "Q0,I0,Q6s2\nQ0,I0,Q2\nL0t1\nL0\n" * 500
HEIGHTS = "3\n5\n2\n3\n" * 500
GOOD = [
    b"Q0,",
    b"I0;",
    b"I4 ",
    b"Q8,",
    b"t3r1,",
    b"Q6s2,",
    b"i0R1S9s3\xc2\xa0",
    b"Q0s8\xef\xbb\xbf",
]
ENDS = [b"\n", b"\r", b"\r\n", b"\xa0", b"\xef\xbb\xbf"]
BAD = [b"Q9", b"s2", b"Q0x1", b"Q0s", b"Q0s1", b"\xc2", b"\xc3\xa9", b"Q0" + b"s1" * 499]


def plain_answer(line):
    board, text = Board(SLIDING), line.rstrip(b"\r\n").decode("utf-8", "surrogateescape")
    try:
        board.play(text)
    except InputError as error:
        return error.column, error.cause
    return board.height, board.cleared, len(list(words(text)))


def engine_answers(engine, parts):
    answers, faults = [], {}
    for part in [*parts, None]:
        records = engine.finish() if part is None else engine.play(memoryview(part))
        for row, column, excerpt, error in records.bad_moves:
            assert len(answers) + row not in faults
            faults[len(answers) + row] = column, (error or explain(excerpt, SLIDING)).cause
        answers += records
    assert [row for row, record in enumerate(answers) if record == (-1,) * 3] == list(faults)
    return [faults.get(row, record) for row, record in enumerate(answers)]


@given(
    st.lists(st.sampled_from(GOOD * 4 + ENDS * 2 + BAD), max_size=40).map(b"".join),
    st.sampled_from([1, 1, 50]),
    st.sampled_from([1, 2, 3, 7, 100, BLOCK]),
)
def test_the_engine_agrees_with_board_wherever_a_block_ends(text, repeats, size):
    text = (text * repeats)[: 2000 * size]
    lines = text.splitlines(keepends=True)
    if lines[-1:] == ["\ufeff".encode()]:
        lines.pop()
    parts = [part for at in range(0, len(text), size) for part in (text[at : at + size], b"")]
    with borrowed(SLIDING) as engine:
        engine.bad_moves_kept = len(lines)
        assert engine_answers(engine, parts) == list(map(plain_answer, lines))


def test_only_lines_with_a_movement_reach_a_board():
    with patch.object(movements, "Board", wraps=Board) as boards, borrowed(SLIDING) as engine:
        records = engine.play(b"Q0\nQ9\nQ0x1\n" * 100 + b"Q0,I0,Q6s2\n")
        assert (boards.call_count, records[300], len(records.bad_moves)) == (1, (3, 0, 3), 5)


@pytest.mark.parametrize("start", [b"Q0,junk,", b"Q0s1,junk,", b"Q0s" + b"1" * 2000])
def test_a_bad_word_is_reported_before_its_line_ends(start):
    with borrowed(SLIDING) as engine:
        assert len(engine.play(start).bad_moves) == 1


def test_a_long_line_waits_in_a_file(monkeypatch):
    monkeypatch.setattr(movements, "MOST_HELD", BLOCK)
    with borrowed(SLIDING) as engine:
        tracemalloc.start()
        for part in [b"Q0,I0,", *[b" " * BLOCK] * 40]:
            engine.play(part)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert list(engine.play(b"Q6s2\n")) == [(3, 0, 3)]
    assert peak < 10 * BLOCK


def test_no_room_for_a_long_line(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/absent")
    with (
        pytest.raises(OSError, match=r"cannot keep a long line here.*TMPDIR"),
        borrowed(SLIDING) as engine,
    ):
        engine.play(b" " * 2 * movements.MOST_HELD)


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
    assert (PACKAGE / "spin.py").read_text() in blocks("extending.md", "python")
    assert (PACKAGE / "pyproject.toml").read_text() in blocks("extending.md", "toml")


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
