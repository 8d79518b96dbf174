"""The rules of the game, as drawn examples."""

import pytest

from tetrisbatch import Board, InputError, Rules, height
from tetrisbatch._rules.moves import parse_line

RING = Rules(width=4, standard=False, pieces={"O": ["###", "#.#", "###"], "D": ["#"]})
TURNING = Rules(width=4, rotation=True)
EXAMPLES = {
    "the seven pieces": (Rules(width=19), "Q0,Z2,S5,T8,I11,L15,J17", """
        ...............L..J
        QQZZ..SSTTT....L..J
        QQ.ZZSS..T.IIIILLJJ
    """),
    "a piece hangs on an arm": (Rules(), "T1,Z3,I4", """
        ....IIII..
        ...ZZ.....
        .TTTZZ....
        ..T.......
    """),
    "nothing passes an overhang": (Rules(), "Q0,I0,Q2", """
        ..QQ......
        ..QQ......
        IIII......
        QQ........
        QQ........
    """),
    "a clear cuts a piece": (Rules(), "I0,I4,Q8", """
        ........QQ
    """),
    "cells stay in the air": (Rules(), "I0,I4,Q0,I0,Q8", """
        IIII......
        QQ........
        QQ......QQ
    """),
    "a clear uncovers a well": (Rules(), "Q0,Q4,Q6,I6,I0,Q4,I6,I0,L8", """
        ........L.
        QQ..QQQQL.
        QQ..QQQQLL
    """),
    "a clear opens a hollow": (RING, "D3,D3,D3,O0,D1,D0", """
        D...
    """),
    "rows apart clear together": (RING, "D3,D3,D3,O0", """
        O.OD
    """),
    "one turn is clockwise": (TURNING, "L0r1", """
        LLL.
        L...
    """),
    "two turns": (TURNING, "T1r2", """
        ..T.
        .TTT
    """),
    "three turns": (TURNING, "L0r3", """
        ..L.
        LLL.
    """),
}  # fmt: skip


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name):
    rules, moves, drawing = EXAMPLES[name]
    board = Board(rules)
    for move in parse_line(moves, rules):
        board.drop(*move)
    assert str(board).split() == drawing.split() == board.rows[::-1]
    assert board.height == len(drawing.split()) == height(moves, rules=rules)


def test_drop_counts_the_rows_cleared():
    board = Board()
    assert [board.drop("q", column) for column in (0, 2, 4, 6, 8)] == [0, 0, 0, 0, 2]


def test_a_placed_piece_waits_for_clear():
    board = Board(Rules(width=4))
    board.place("I", 0, board.landing("I", 0))
    assert (board.rows, board.clear(), board.rows) == (["IIII"], 1, [])


def test_fits():
    board = Board()
    board.drop("Q", 0)
    places = [(2, 0), (0, 2), (0, 50), (1, 1), (-1, 5), (9, 5), (2, -1)]
    assert [board.fits("Q", *place) for place in places] == [True] * 3 + [False] * 4


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("drop", ("Q", 9), "Q9 sticks out of the well"),
        ("drop", ("Q", -1), "Q-1 sticks out of the well"),
        ("drop", ("X", 0), "there is no piece X"),
        ("drop", ("T", 0, 1), "no rotation"),
        ("place", ("Q", 1, 1), "cannot lie"),
        ("place", ("Q", 0, 3), "cannot lie"),
    ],
)
def test_a_forbidden_move_changes_nothing(method, arguments, cause):
    board = Board()
    board.drop("Q", 0)
    with pytest.raises(InputError, match=cause):
        getattr(board, method)(*arguments)
    assert board.rows == ["QQ........"] * 2
