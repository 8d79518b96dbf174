"""A hint names an option that helps, and never one whose use would lose a game."""

import pytest

from tests.commands import tetrisbatch
from tetrisbatch import InputError, heights


@pytest.mark.parametrize(
    ("text", "options", "line"),
    [
        ("My games\nQ0\n", [], 1),
        (b"\nR\xe9sultats\nQ0\n", [], 2),
        ("My games\nmoves\nQ0\n", ["--skip-lines=1"], 2),
        ("My games\ng1,Q0\n", ["--id"], 1),
        ("id,moves\ng1,Q0\n", ["--id"], 1),
    ],
)
def test_a_title_points_to_skip_lines(text, options, line):
    assert f"--skip-lines {line})" in tetrisbatch("run", *options, stdin=text).stderr


@pytest.mark.parametrize("chunk_size", ["1", "4M"])
@pytest.mark.parametrize(
    "text", ["Q0\nI0\n# a comment\nQ0\n", "Q9\ntitle\n", "X0\n", "QO,I4\n", "alice,Q0\n"]
)
def test_no_hint_would_skip_a_game(text, chunk_size):
    done = tetrisbatch("run", "--on-error=mark", "--chunk-size", chunk_size, stdin=text)
    assert done.returncode == 1 and "marked" in done.stderr and "--skip-lines" not in done.stderr


def test_no_hint_would_skip_another_input_s_game(games):
    done = tetrisbatch("run", "-", games.path, stdin="title\nQ0\n")
    assert done.stderr.startswith("<stdin>:1:1: title") and "--skip-lines" not in done.stderr


@pytest.mark.parametrize("command", [["run"], ["stats"], ["show", "-", "--line=1"]])
def test_a_first_cell_that_is_no_move_points_to_id(command):
    assert "use --id" in tetrisbatch(*command, stdin="g1,Q0").stderr
    assert "use --id" not in tetrisbatch(*command, stdin="Q0,g1").stderr


def test_a_program_is_told_of_its_own_argument():
    with pytest.raises(InputError, match=r"use skip_lines=1\)$"):
        list(heights(["title", "Q0"]))
