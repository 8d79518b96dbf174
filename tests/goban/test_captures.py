"""`tetrisbatch captures`."""

import gzip
import os
from pathlib import Path

import pytest

from tests.commands import tetrisbatch
from tests.goban.sgfmill_loop import capture_rows, random_record
from tetrisbatch._cli import small_files

HEADER = "file,game,move,colour,x,y,stones"
GAME = "(;SZ[4:1]AW[aa][ca];W[];B[ba];W[aa])"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_random_records_agree_with_sgfmill():
    names = [f"{side}.sgf" for side in range(3, 14)]
    for side, name in enumerate(names, 3):
        Path(name).write_bytes(b"".join(random_record(seed, side, 200) for seed in range(3)))
    expected = [row for name in names for row in capture_rows(name)]
    done = tetrisbatch("captures", *names, "-w", 2)
    assert len(expected) > 500
    assert (done.returncode, done.stdout.splitlines()) == (0, [HEADER, *expected])


def test_a_bad_game_or_file_stops_no_other():
    Path("a").write_text(f"{GAME[:-1]};B[aa])\n(;B)\n{GAME}")
    Path("drawing").write_text("#o")
    Path("=b,1").write_bytes(gzip.compress(GAME.encode()))
    done = tetrisbatch("captures", "a", "missing", "drawing", "=b,1", "-o", "out.csv")
    assert (done.returncode, done.stdout) == (1, "")
    assert Path("out.csv").read_text().splitlines() == [
        HEADER,
        "a,3,2,black,1,0,1",
        "a,3,3,white,0,0,1",
        '"\'=b,1",1,2,black,1,0,1',
        '"\'=b,1",1,3,white,0,0,1',
    ]
    assert done.stderr.splitlines() == [
        "a:1:36: game 1: move 4, B[aa]: (0, 0) is occupied",
        "a:2:3: game 2: broken SGF record: this property has no value",
        "missing: No such file or directory",
        "drawing: there is no SGF record here: one starts with (;",
    ]


def test_games_go_on_after_one_that_is_never_closed():
    done = tetrisbatch("captures", "-", stdin=f"{GAME[:-1]}\n{GAME}\n{GAME[:-1]}")
    assert done.returncode == 1
    assert done.stdout.splitlines()[1:] == ["<stdin>,2,2,black,1,0,1", "<stdin>,2,3,white,0,0,1"]
    assert done.stderr.splitlines() == [
        "<stdin>:2:1: game 1: broken SGF record: it ends before its closing )",
        "<stdin>:3:36: game 3: broken SGF record: it ends before its closing )",
    ]


def test_standard_input_with_progress():
    done = tetrisbatch("captures", "--progress", stdin=GAME)
    assert done.stdout.splitlines()[1:] == ["<stdin>,1,2,black,1,0,1", "<stdin>,1,3,white,0,0,1"]
    assert "1/1" in done.stderr


def test_the_output_may_not_replace_a_record():
    Path("a").write_text(GAME)
    done = tetrisbatch("captures", "a", "-o", "./a")
    assert (done.returncode, Path("a").read_text()) == (1, GAME)


def with_process(text, _name):
    return int(text), os.getpid()


def test_workers_keep_the_order_of_files_and_failures(monkeypatch):
    monkeypatch.setattr(small_files, "SECONDS_ALONE", -1)
    names = [str(number) for number in range(101)]
    for name in names[1:]:
        Path(name).write_text(name)
    missing, *outcomes = small_files.map_texts(with_process, names, 10, workers=2)
    numbers, processes = zip(*outcomes, strict=True)
    assert isinstance(missing, FileNotFoundError)
    assert numbers == tuple(range(1, 101))
    assert os.getpid() not in processes
