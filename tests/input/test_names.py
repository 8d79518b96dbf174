"""`--id` takes the names off the lines, and refuses what it would misread."""

import gzip
import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.commands import script, tetrisbatch
from tetrisbatch._input.names import NameSplitter


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("g1\tQ0,I2", "g1,2"),
        ("g1,Q0,I2", "g1,2"),
        ("g1;Q0;I2", "g1,2"),
        ('"a, b","Q0,I2"', '"a, b",2'),
        ('"g1","Q0","I2"', "g1,2"),
        ('g1,"Q0,I2",,,', "g1,2"),
        ('\ufeff"007" Q0', "007,2"),
        ("\ufeffZoë,Q0", "Zoë,2"),
        (",Q0", ",2"),
        ("g1,", "g1,0"),
        ('5" well,Q0', '5" well,2'),
        ('"s1",Q0', "s1,2"),
        ("s1\tQ0,I2", "s1,2"),
        ('s1,"Q0,I2"', "s1,2"),
        ('"g1 Q0",Q1', "g1 Q0,2"),
        ("s1,Q0\ng2,I0", "s1,2\ng2,1"),
        ("round s1,Q0\ng2,I0", "round s1,2\ng2,1"),
        ("sep=;\r\ng1;Q0", "g1,2"),
        (',\n\n;;;\n"",""\n \ng1,Q0', "g1,2"),
    ],
)
def test_names(line, row):
    done = tetrisbatch("run", "--id", stdin=line)
    assert (done.returncode, done.stdout, done.stderr) == (0, f"id,height\n{row}\n", "")


def test_a_name_without_moves_is_a_game():
    assert tetrisbatch("run", "--id", "--skip-blank", stdin="g1,\n,").stdout == "id,height\ng1,0\n"
    report = json.loads(tetrisbatch("stats", "--id", "--json", stdin="g1,\n,").stdout)
    assert (report["games"], report["blank_lines"]) == (1, 1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Zoë,Q0,Q9", "8: Q9 sticks out"),
        ('"a, b",Q9', "8: Q9 sticks out"),
        ('"open,Q0', '1: a quoted name needs a closing "'),
        ('"a"b,Q0', '1: a quoted name needs a closing "'),
        ("x" * 5000 + ",Q0", "1: this name is too long: the limit is 4,096 bytes"),
        ("# evening games", "1: this line is not a name and moves"),
        ("\0" * 5000 + "g2,Q0", "1: this name has NUL bytes"),
        ('g2,"Q0,Q0,', "1: a quote is not closed"),
        ('g2,s1,"I0,I4"', "1: another cell stands beside"),
        ('"g2";"I0 I4";"s1"', "1: another cell stands beside"),
    ],
    ids=range(10),
)
def test_a_bad_line(line, message):
    text = f"g1,Q0\n{line}\ng3,Q0\n"
    for command in ["run"], ["stats"], ["show", "-", "--line=2"]:
        done = tetrisbatch(*command, "--id", stdin=text)
        assert done.returncode == 1 and done.stderr.startswith(f"<stdin>:2:{message}")
    done = tetrisbatch("run", "--id", "--on-error=mark", "--columns=line,height", stdin=text)
    assert done.stdout == "line,height\n1,2\n2,\n3,2\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("g1 Q0,Q1\ng2 Q0,Q0\n", "each name ends in a move"),
        ("g1|Q0,Q1\n\ng2: Q0,Q0\n", "each name ends in a move"),
        ("Q0,Q1\nI0,I4,Q8\n", "the lines start with moves"),
        ('"Q0,Q1"\n"I0,I4,Q8"\n', "the lines start with moves"),
        ('"Q0","Q1"\n"I0","I4"\n', "the lines start with moves"),
        ("g1;s1;Q0,Q1\ng2;s2;I0,I4\n", "each line has another cell"),
    ],
)
def test_names_that_would_lose_a_move_are_refused_on_every_route(tmp_path, text, cause):
    (tmp_path / "in").write_text(text * 70)
    (tmp_path / "gz").write_bytes(gzip.compress(text.encode()))
    routes = [["run", "in"], ["run", "in", "-w2", "--chunk-size=9"], ["stats", "gz"], ["run", "-"]]
    for route in [*routes, ["show", "in", "--line=1"]]:
        done = tetrisbatch(*route, "--id", stdin=text, cwd=tmp_path)
        assert done.returncode == 1 and f":1:1: {cause}" in done.stderr
        assert done.stdout in ("", "id,height\n")


def test_a_pipe_s_next_line_can_clear_a_name():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([script("tetrisbatch"), "run", "--id"], **pipes) as run:
        run.stdin.write(b"s1,Q0\n")
        assert run.stdout.readline() == b"id,height\n"
        run.stdin.write(b"g2,I0\n")
        assert [run.stdout.readline(), run.stdout.readline()] == [b"s1,2\n", b"g2,1\n"]


line_parts = st.sampled_from(['"', *",;\t a\0\n", "g1,", "\n\ufeff", "\uff21", "Q0," * 21, "\ng\t"])


@given(st.lists(line_parts, max_size=30))
def test_the_short_cut_changes_nothing(parts):
    text = "".join(["g1,Q0\ng2;", "Q0," * 50, "\n", *parts, "\n", "," * 64, "\n"]).encode()
    fast, slow = NameSplitter(), NameSplitter()
    whole = fast.split(text)
    pieces = [slow.split(text[at : at + 1]) for at in range(len(text))]
    assert whole.moves == b"".join(piece.moves for piece in pieces)
    assert whole.names == b"".join(piece.names for piece in pieces if b"\n" in piece.names)
    assert fast.simple_lines > 0 == slow.simple_lines
    causes, row = {}, 0
    for piece in pieces:
        causes |= {row + n: error.cause for n, error in piece.errors.items()}
        row += piece.moves.count(b"\n")
    assert causes == {row: error.cause for row, error in whole.errors.items()}


@given(st.lists(st.sampled_from(['"', ",", " ", "a", "\0", "\n", "\n\ufeff"])), st.integers(1, 4))
def test_names_may_break_off_anywhere(characters, size):
    text, splitter = "".join([*characters, "\n"]).encode(), NameSplitter()
    moves, names, causes = b"", [], {}
    for at in range(0, len(text), size):
        lines = splitter.split(text[at : at + size])
        causes |= {len(names) + row: error.cause for row, error in lines.errors.items()}
        moves += lines.moves
        names += lines.names.split(b"\n")[:-1]
    whole = NameSplitter().split(text)
    assert (moves, [*names, b""]) == (whole.moves, whole.names.split(b"\n"))
    assert causes == {row: error.cause for row, error in whole.errors.items()}
    assert moves.count(b"\n") == len(names) == text.count(b"\n")
