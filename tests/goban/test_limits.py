"""The costliest inputs on either side of each limit, under a cap on memory and CPU time."""

import resource

import pytest

from tests.commands import tetrisbatch

# Each board starts with a taken stone, so the answer shows that it was read.
START = "(;SZ[2:1]AB[aa]AW[ba]"
KO_BESIDE_A_HUGE_SHAPE = "(;SZ[52]AB[aa:ZZ];AW[aa][ca][bb];AE[ba][da][bc][ZZ]"
KO_FIGHT = ";B[ba];W[aa]" * 49_990

ANSWERED = {
    "deep": lambda: START + "(;" * 99_999 + ")" * 100_000,
    "variations": lambda: START + "(;)" * 3_300_000 + ")",
    "nodes": lambda: START + ";" * 9_900_000 + ")",
    "properties": lambda: START + "C[]" * 3_300_000 + ")",
    "brackets": lambda: START + "C[" + "x]" * 4_900_000 + ")",
    "half characters": lambda: START + "CA[GBK]" + "C[\udc81]" * 2_400_000 + ")",
    "blanks": lambda: START + ")" + " " * 9_900_000,
    "rectangles": lambda: "(;SZ[52]AB" + "[aa:ZZ]" * 99_999 + ")",
    "moves": lambda: KO_BESIDE_A_HUGE_SHAPE + KO_FIGHT + ";AB[aa:ZZ])",
    "empty lines": lambda: "\n" * 260_000 + "X)O",
    "spaces": lambda: "A\n1 X" + " " * 260_000 + "O",
    "edges": lambda: "$$" + " -" * 130_000 + "?\n$$ ---\n$$ |X|\n$$ ---",
}
REFUSED = {
    "too deep": (
        lambda: "(;" * 3_300_000 + ")" * 3_300_000,
        "1:200001: the variations nest too deep: the limit is 100,000",
    ),
    "errors": (lambda: "(;" + "7" * 9_900_000 + ")", "1:3: broken SGF record: unexpected '7'"),
    "too many moves": (
        lambda: "(" + ";B[]" * 2_400_000 + ")",
        "1:400004: too many moves and set-up stones: the limit is 100,000",
    ),
    "too long": (
        lambda: "(;C[" + "x" * 10_000_000,
        " the record is too long: the limit is 10,000,000 characters",
    ),
}


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))


def ask_about_the_corner(text):
    saved = text.encode("utf-8", "surrogateescape")
    done = tetrisbatch("goban", "-", 0, 0, stdin=saved, preexec_fn=cap)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("case", ANSWERED)
def test_a_file_within_the_limits_is_answered(case):
    assert ask_about_the_corner(ANSWERED[case]()) == (0, "true\n", "")


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_past_a_limit_is_refused(case):
    make, message = REFUSED[case]
    assert ask_about_the_corner(make()) == (1, "", f"<stdin>:{message}\n")


def test_too_many_games():
    done = tetrisbatch("captures", stdin="(;)" * 3_300_000, preexec_fn=cap)
    assert done.stderr == "<stdin>:1:300001: too many games: the limit is 100,000 in a file\n"


def test_megabytes_of_ko_fights():
    done = tetrisbatch("captures", stdin=f"{KO_BESIDE_A_HUGE_SHAPE}{KO_FIGHT})" * 8, preexec_fn=cap)
    assert (done.returncode, done.stderr, done.stdout.count("\n")) == (0, "", 1 + 8 * 99_980)
    assert done.stdout.endswith("<stdin>,8,99980,white,0,0,1\n")


def test_many_games_that_are_never_closed():
    games = "(;SZ[9];B[aa]\n" * 20_000 + "(;SZ[2:1];B[aa];W[ba])"
    done = tetrisbatch("captures", stdin=games, preexec_fn=cap)
    assert done.stdout.splitlines()[1:] == ["<stdin>,20001,2,white,1,0,1"]
    assert done.stderr.count("it ends before its closing )") == 20_000
