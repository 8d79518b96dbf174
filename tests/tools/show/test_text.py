"""What `show` prints."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
from contextlib import suppress
from string import ascii_uppercase

import pytest

from tests.commands import DATA, script, tetrisbatch
from tetrisbatch._tools.show.colours import terminal_colour

COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def show(*arguments, columns=80):
    done = tetrisbatch("show", *arguments, env=os.environ | {"COLUMNS": str(columns)})
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def on_terminal(*arguments, columns=80, **variables):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    command = [script("tetrisbatch"), "show", *arguments]
    output = b""
    with subprocess.Popen(command, stdout=theirs, env={"TERM": "xterm", **variables}):
        os.close(theirs)
        with suppress(OSError):  # Linux's way to say that the other side has closed
            while piece := os.read(ours, 4096):
                output += piece
    os.close(ours)
    return output.decode()


@pytest.mark.parametrize(("moves", "cleared"), [("", 0), ("Q0,Q2,Q4,Q6,Q8\r\n", 2)])
def test_an_empty_well(moves, cleared):
    assert show(moves) == [
        "|..........|",
        "+----------+",
        " 0123456789",
        f"height 0, {cleared} rows cleared",
    ]


def test_a_wide_well_numbers_its_columns_downwards():
    assert show("T13r1", "--rules", DATA / "rules/wide.toml") == [
        "|..............T.....|",
        "|.............TT.....|",
        "|..............T.....|",
        "+--------------------+",
        "           1111111111",
        " 01234567890123456789",
        "height 3, 0 rows cleared",
    ]


def test_a_tall_stack_shows_its_top():
    lines = show("Q0," * 50 + "I0")
    assert lines[:24] == ["|IIII......|"] + ["|QQ........|"] * 23
    assert lines[24:] == [
        "77 rows below",
        " 0123456789",
        "height 101, 0 rows cleared, 77 rows left out",
    ]


def test_a_step_follows_its_piece_down_a_deep_well():
    text = "\n".join(show("Q0," * 20 + "Q8", "--steps", columns=1))
    last_move, end = text[text.index("21. Q8") :].split("\n\n")[:2]
    assert last_move.startswith("21. Q8\n16 rows above\n")
    assert "|qq......QQ|\n|qq......QQ|\n+----------+" in last_move
    assert end.startswith("end\n") and "16 rows below" in end


@pytest.mark.parametrize(("columns", "bands"), [(1, 6), (27, 6), (28, 3), (80, 2), (200, 1)])
def test_steps_wrap(columns, bands):
    lines = show("Q0,Q2,Q4,Q6,I0,I4", "--steps", columns=columns)
    assert lines.count("") == bands
    assert max(map(len, lines[:-1])) <= max(columns, 12)
    assert re.findall(r"(\d)\. ", "\n".join(lines)) == list("123456")


def test_a_terminal_gets_a_colour_for_each_piece():
    output = on_terminal("Q0,Z2,S5,T0,I3,L8,J0")
    assert len(set(COLOUR.findall(output)) - {"\x1b[0m"}) == 7
    assert len({terminal_colour(letter) for letter in ascii_uppercase}) == 26


@pytest.mark.parametrize("variable", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colour_can_be_refused(variable):
    assert on_terminal("Q0,Z2", **variable).splitlines() == show("Q0,Z2")


@pytest.mark.parametrize(("rules", "columns"), [("pentominoes", 60), ("wide", 30)])
def test_coloured_steps_fit_the_terminal(rules, columns):
    path = DATA / f"rules/{rules}.toml"
    output = on_terminal("I0,I5,T0,L3,Z6", "--steps", "--rules", path, columns=columns)
    assert columns - 10 < max(map(len, COLOUR.sub("", output).splitlines())) <= columns


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("Q0,Q9", "<moves>:1:4: Q9 sticks out of the well: Q fits columns 0 to 8"),
        ("Q0," * 3000 + "Q9", "<moves>:1:9001: Q9 sticks out of the well"),
        ("Q0\nQ0", "<moves>: this is several lines"),
        ("\x1b[2J", "<moves>:1:1: \\x1b[2J is not text"),
        (__file__, f"{__file__}: this has several lines: choose one with --line N"),
    ],
    ids=["move", "late move", "lines", "escape", "file"],
)
def test_bad_input(moves, message):
    done = tetrisbatch("show", moves)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(message)


def test_a_movement_is_drawn_where_it_ends(tmp_path):
    (tmp_path / "rules").write_text('[movements]\ns = "slide"')
    steps = show("Q0,I0,q6S2", "--steps", "--rules", tmp_path / "rules", columns=1)
    assert steps[steps.index("3. Q6s2") :][1:4] == ["|iiii......|"] + ["|qqQQ......|"] * 2
    long = show("Q0,Q2,Q4,Q6,Q8," * 600 + "Q0,I0,Q6s2", "--rules", tmp_path / "rules")
    assert (long[:3], long[-1]) == (["|####......|"] * 3, "height 3, 1,200 rows cleared")
