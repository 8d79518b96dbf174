"""A hint names an option that helps, and never one whose use would lose a game."""

import pytest

from tests.commands import tetrisbatch
from tetrisbatch import InputError, heights


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("My games\nQ0\n", []),
        (b"\nR\xe9sultats\nQ0\n", []),
        ("My games\nmoves\nQ0\n", ["--skip-lines=1"]),
        ("My games\ng1,Q0\n", ["--id"]),
        ("id,moves\ng1,Q0\n", ["--id"]),
    ],
)
def test_a_title_points_to_header_which_helps(text, options):
    assert "use --header)" in tetrisbatch("run", *options, stdin=text).stderr
    assert tetrisbatch("run", *options, "--header", stdin=text).stdout.endswith("2\n")


@pytest.mark.parametrize("command", [["run"], ["run", "--on-error=mark"], ["stats"]])
@pytest.mark.parametrize(("options", "points_to_id"), [([], True), (["--id"], False)])
def test_header_is_not_advised_once_it_is_given(command, options, points_to_id):
    done = tetrisbatch(*command, *options, "--header", stdin="id,moves\ncarol,N/A\n")
    assert done.stderr.startswith("<stdin>:2:") and "--header" not in done.stderr
    assert ("use --id" in done.stderr) == points_to_id


@pytest.mark.parametrize(
    ("text", "options", "ending"),
    [
        ("I0r1", [], "says rotation = true)"),
        ("O0,I4", [], "the square is spelt Q here, so write Q0"),
        ('g1,s1,"I0,I4"', ["--id"], "with --moves)"),
        ('g1,"Q0,\nQ0"', ["--id"], "with --moves)"),
        ('"first\nround","Q0"', ["--id"], "with --moves)"),
    ],
)
def test_the_likeliest_cause_is_named(text, options, ending):
    assert tetrisbatch("run", *options, stdin=text).stderr.endswith(ending + "\n")


@pytest.mark.parametrize("chunk_size", ["1", "4M"])
@pytest.mark.parametrize(
    "text", ["Q0\nI0\n# a comment\nQ0\n", "Q9\ntitle\n", "X0\n", "QO,I4\n", "alice,Q0\n"]
)
def test_no_hint_would_skip_a_game(text, chunk_size):
    done = tetrisbatch("run", "--on-error=mark", "--chunk-size", chunk_size, stdin=text)
    assert done.returncode == 1 and "marked" in done.stderr and "--header" not in done.stderr


@pytest.mark.parametrize("command", [["run"], ["stats"], ["show", "-", "--line=1"]])
def test_a_first_cell_that_is_no_move_points_to_id(command):
    assert "use --id" in tetrisbatch(*command, stdin="g1,Q0").stderr
    assert "use --id" not in tetrisbatch(*command, stdin="Q0,g1").stderr


def test_a_program_is_told_of_its_own_argument():
    with pytest.raises(InputError, match=r"use skip_lines=1\)$"):
        list(heights(["title", "Q0"]))
