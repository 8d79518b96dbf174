"""The rules of the game, as drawn examples."""

import copy
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.manual import manual_bot
from tetrisbatch import Board, InputError, Rules, height
from tetrisbatch._rules.rules import legal_moves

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
    assert board.play(moves) == board.cleared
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


@pytest.mark.parametrize("place", [(0.0, 0), (0, 0.0)])
def test_a_float_changes_nothing(place):
    board = Board()
    with pytest.raises(TypeError, match="float"):
        board.place("Q", *place)
    assert board == Board()


def test_play_keeps_the_moves_before_a_bad_one():
    board = Board()
    assert [board.play("I0,I4,Q8\r\n"), board.play(""), board.play("I0 I4")] == [1, 0, 1]
    with pytest.raises(InputError, match=r"^1:4: Q9 sticks out"):
        board.play("I0,Q9,I0")
    with pytest.raises(InputError, match="several lines"):
        board.play("Q0\nQ0")
    with pytest.raises(TypeError, match="must be a str"):
        board.play(b"Q0")
    assert (board.rows, board.cleared) == (["IIII......"], 2)


def test_a_fall_starts_where_the_piece_fits():
    board = Board()
    board.play("L0,I0")
    assert [board.landing("I", 1, start=row) for row in (1, 2, 4, 9)] == [1, 1, 4, 4]
    with pytest.raises(InputError, match="cannot lie at column 1, row 3"):
        board.landing("I", 1, start=3)


@pytest.mark.parametrize(
    "duplicate", [Board.copy, copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_is_whole_and_independent(duplicate):
    def facts(board):
        return board.rows, board.column_heights, board.holes, board.cleared

    board = Board(TURNING)
    board.play("I0,T0")
    board.place("I", 0, 2)
    before, twin = facts(board), duplicate(board)
    assert facts(twin) == before
    assert (twin.drop("I", 3, 1), twin.cleared, facts(board)) == (1, 2, before)
    assert board.clear() == 1


@pytest.mark.parametrize("name", EXAMPLES)
def test_from_rows_and_repr_give_an_equal_board(name):
    rules, moves, _ = EXAMPLES[name]
    board = Board(rules)
    board.play(moves)
    assert Board.from_rows(board.rows, rules) == eval(repr(board)) == board


def test_equal_boards_have_the_same_rules_and_rows():
    board = Board()
    board.play("Q0,Q2,Q4,Q6,Q8")
    assert (board, board.cleared, repr(board)) == (Board(), 2, "Board.from_rows([])")
    assert board != Board(Rules(rotation=True)) and board != []
    assert Board.from_rows(["I........."]) != Board.from_rows(["Q........."])
    with pytest.raises(TypeError, match="unhashable"):
        hash(board)


def test_a_board_from_rows_is_its_own_and_plays_on():
    rows = ["iiii", "T..."]
    board = Board.from_rows(rows, TURNING)
    assert (board.rows, board.cleared) == (["IIII", "T..."], 0)
    assert (board.drop("Q", 2), board.rows, rows) == (1, ["T.QQ", "..QQ"], ["iiii", "T..."])
    assert Board.from_rows(reversed(str(board).split()), TURNING) == board


@pytest.mark.parametrize(
    ("rows", "kind", "cause"),
    [
        (["QQ..", "QQ."], InputError, "row 1 is 3 wide, and the well 4"),
        (["QQ..."], InputError, "row 0 is 5 wide"),
        (["Q.#."], InputError, "row 0 has '#' in column 2: a cell is a dot or one of Q, Z, S,"),
        (["U..."], InputError, "has 'U'"),
        (["\u0131..."], InputError, "has '\u0131'"),
        (["QQ..\n"], InputError, r"has '\\n' in column 4"),
        (["QQ..", "...."], InputError, "row 1 is empty"),
        ("QQ..", TypeError, "rows must be a list of strings, not str"),
        (None, TypeError, "rows must be a list of strings, not NoneType"),
        ([list("QQ..")], TypeError, "row 0 must be a str, not list"),
    ],
)
def test_rows_that_no_board_can_have(rows, kind, cause):
    with pytest.raises(kind, match=cause):
        Board.from_rows(rows, TURNING)


@given(st.sampled_from([RING, TURNING]), st.integers())
def test_it_agrees_with_a_set_of_cells(rules, seed):
    """Pieces are laid in any hollow, and clears put off, to strain what `Board` keeps count of."""
    rng, moves = random.Random(seed), list(legal_moves(rules))
    board, cells = Board(rules), set()
    for (piece, column, turns), shape in rng.choices(moves, k=40):
        places = [{(column + x, r + y) for x, y in shape.cells} for r in range(board.height + 1)]
        free = [not place & cells for place in places]
        assert [board.fits(piece, column, row, turns) for row in range(len(free))] == free
        start = rng.choice([row for row, is_free in enumerate(free) if is_free])
        row = max([0] + [row + 1 for row in range(start) if not free[row]])
        assert board.landing(piece, column, turns, start=start) == row
        board.place(piece, column, row, turns)
        cells |= places[row]
        if rng.random() < 0.7:
            full = [y for y in range(board.height) if all((x, y) in cells for x in range(4))]
            cells = {(x, y - sum(f < y for f in full)) for x, y in cells if y not in full}
            assert board.clear() == len(full)
        drawn = {(x, y) for y, row in enumerate(board.rows) for x in range(4) if row[x] != "."}
        tops = [max([0] + [y + 1 for x, y in cells if x == column]) for column in range(4)]
        assert (drawn, board.column_heights, board.holes) == (cells, tops, sum(tops) - len(cells))
        assert vars(board._index) == vars(Board.from_rows(board.rows, rules)._index)


def test_the_manuals_bot_keeps_the_stack_low():
    board = manual_bot()(random.Random(1).choices("QZSTILJ", k=300))
    assert board.height < 12 and board.cleared > 110
