"""`show FILE --line N`."""

import gzip
import re
import sys

import pytest

from tests.commands import script, tetrisbatch
from tetrisbatch import InputError, Rules
from tetrisbatch._input.reading import read_line
from tetrisbatch._input.top import Top
from tetrisbatch._tools.check.program import Program
from tetrisbatch._tools.generate import generate
from tetrisbatch._tools.show.picture import LONGEST_BOARD_GAME, picture_of

GAMES = "Q0\n\nI0,I4,Q8\nT1,Z3,I4"
FORMS = {
    "plain": GAMES.encode(),
    "final newline": GAMES.encode() + b"\n",
    "crlf": GAMES.replace("\n", "\r\n").encode() + b"\r\n",
    "cr": GAMES.replace("\n", "\r").encode(),
    "utf-16": GAMES.encode("utf-16"),
    "gzip": gzip.compress(GAMES.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_line_is_found(tmp_path, form):
    (tmp_path / "games").write_bytes(FORMS[form])
    path = str(tmp_path / "games")
    assert [b"".join(read_line(path, n, Top())).decode() for n in range(1, 5)] == GAMES.split("\n")
    with pytest.raises(InputError, match="games:5: the input ends before this line"):
        next(read_line(path, 5, Top()))


def test_only_the_chosen_line_must_be_good():
    games = "junk\nQ0\nQ0,X1\n"
    assert "height 2," in tetrisbatch("show", "-", "--line", 2, stdin=games).stdout
    assert tetrisbatch("show", "-", "--line", 3, stdin=games).stderr.startswith("<stdin>:3:4: X1")


def test_a_missing_file(tmp_path):
    done = tetrisbatch("show", "absent", "--line", 1, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "absent: No such file or directory\n")


@pytest.mark.parametrize("kind", ["tower", "floor", "seesaw"])
@pytest.mark.parametrize("rules", [Rules(), Rules(width=64, pieces={"Z": ["###", "#.#"]})])
def test_the_engine_draws_what_the_board_does(kind, rules):
    game = b"".join(generate(kind, 1500, seed=1)).strip()
    short = picture_of([game], rules, steps=False)
    long = picture_of([b" " * LONGEST_BOARD_GAME, game], rules, steps=False)
    assert long.caption == short.caption
    assert long.panels[0].rows == [re.sub("[A-Z]", "#", row) for row in short.panels[0].rows]


def test_a_long_game_has_no_steps():
    done = tetrisbatch("show", "-", "--line", 1, "--steps", stdin="Q0," * 3000)
    assert done.stderr == "<stdin>:1: a game of over 8,192 bytes is too long for --steps\n"


@pytest.mark.skipif(sys.platform != "linux", reason="the bound was measured on Linux")
def test_memory_is_bounded(tmp_path):
    with open(tmp_path / "games", "wb") as file:
        file.write(b"Q0\n")
        file.writelines([b"Q0,Q2,Q4,Q6,Q8," * 100_000] * 80)  # 120 MB
        file.write(b"I0\nQ4\n")
    for line, caption in (("2", "height 1, 16,000,000 rows cleared"), ("3", "height 2, 0 rows")):
        command = [script("tetrisbatch"), "show", str(file.name), "--line", line]
        run = Program(command, 100, measured=True).run("", 0)
        assert caption in run.output
        assert run.peak_bytes < 80e6
