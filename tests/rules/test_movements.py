"""Movements on `Board`: their grammar, their faults, and where they come from."""

import copy
import pickle
import sys
from functools import partial

import pytest

from tests.commands import execute
from tetrisbatch import Board, InputError, Placement, Rules
from tetrisbatch._rules import plugins
from tetrisbatch._rules.rules import needs_main_module
from tetrisbatch._rules.slide import slide

SLIDING = Rules(rotation=True, movements={"s": "slide"})


def played(moves, rules=SLIDING):
    board = Board(rules)
    board.play(moves)
    return board


@pytest.mark.parametrize(
    ("moves", "drawing"),
    [
        ("Q0,I0,Q6s2", "IIII...... QQQQ...... QQQQ......"),
        ("Q0,I0,q6S0", "IIII...... QQQQ...... QQQQ......"),  # until it no longer fits
        ("Q0s99", "........QQ ........QQ"),
        ("Q3s3", "...QQ..... ...QQ....."),
        ("Q0,Q0s4", "QQ..QQ.... QQ..QQ...."),  # off a ledge
        ("Q0,Q4,Q0s4", "....QQ.... ....QQ.... QQ..QQ.... QQ..QQ...."),  # over a gap
        ("Q0,Q4,Q0s2s8", "QQQQQQ.... QQQQQQ...."),  # into it, where it stays
        ("I0r1s9", ".........I " * 4),
        ("I0,I4,Q8s0", "........QQ"),
        ("I0,I4,I0s6", "......IIII IIIIIIII.."),
    ],
)
def test_slide(moves, drawing):
    assert str(played(moves)).split() == drawing.split()


def test_rows_clear_after_the_last_suffix():
    def lift(board, at, rows):
        return at._replace(row=at.row + rows)

    assert played("I0,I4,Q8u0u1", Rules(movements={"u": lift})).cleared == 0


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("Q6s", "Q6s is not a move: write a whole number straight after s, as s2"),
        ("Q6s-1", "write a whole number"),
        ("Q6s02", "write a whole number"),
        ("Q6s\u0662", "write a whole number"),
        ("Q6x2", "there is no movement x: the rules have s$"),
        ("Q6s2\u017f2", "there is no movement \u017f"),
        ("Q6s2\x1b", r"there is no movement \\x1b"),
        ("Q6T2", "is a comma missing"),
        ("T3s2r1", "the turn comes straight after the column"),
        ("Q9s2", "Q9 sticks out of the well"),
        ("X1s2", "there is no piece X"),
        ("Q6" + "s2" * 500, "the limit is 1,000 characters"),
        ("Q6s" + "9" * 5000, "the limit is 1,000 characters"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_suffix(word, cause):
    with pytest.raises(InputError, match=f"^1:4: .*{cause}"):
        played(f"Q0,{word},Q0")


def test_a_suffix_without_its_rules():
    with pytest.raises(InputError, match=r"a suffix needs rules with \[movements\]"):
        played("Q6s2", Rules())


@pytest.mark.parametrize(
    ("movement", "cause"),
    [
        (lambda board, at, n: 1 // 0, "ZeroDivisionError: .* by zero"),
        (lambda board, at, n: sys.exit(), "SystemExit$"),
        (lambda board, at: at, "TypeError: .* takes 2 positional arguments"),
        (lambda board, at, n: None, "it returned NoneType, not a Placement"),
        (lambda board, at, n: tuple(at), "it returned tuple, not a Placement"),
        (lambda board, at, n: at._replace(column=1), "column=1, row=0.* does not fit"),
        (lambda board, at, n: at._replace(column=9), "does not fit"),
        (lambda board, at, n: at._replace(row=-1), "does not fit"),
        (lambda board, at, n: at._replace(row=3), "hangs above the stack"),
        (lambda board, at, n: at._replace(row=1.0), "'float' object"),
        (lambda board, at, n: at._replace(turns=1), "these rules have no rotation"),
        (lambda board, at, n: Placement("X", 4, 0), "there is no piece X"),
        (lambda board, at, n: board.drop("Q", 8), "may not change the board"),
        (lambda board, at, n: board.place(*at), "may not change the board"),
        (lambda board, at, n: board.clear(), "may not change the board"),
        (lambda board, at, n: board.play("Q8m1"), "may not change the board"),
    ],
)
def test_a_faulty_movement_is_placed_and_changes_nothing(movement, cause):
    board = Board(Rules(movements={"m": movement}))
    with pytest.raises(InputError, match=f"^1:4: movement m7 failed: .*{cause}") as raised:
        board.play("Q0,Q4m7")
    assert raised.value.__cause__.__traceback__
    assert (board.play("Q2"), board.rows) == (0, ["QQQQ......"] * 2)


def test_a_movement_sees_the_board():
    seen = []

    def look(view, at, n):
        seen.append((isinstance(view, Board), view == board, view.cleared, repr(view)))
        return at

    board = Board(Rules(movements={"m": look}))
    board.play("I0,I4,Q8")
    before = repr(board)
    board.play("Q0m0")
    assert seen == [(True, True, 1, before)]


@pytest.mark.parametrize("duplicate", [Board.copy, copy.copy, copy.deepcopy])
def test_a_movement_may_change_a_copy(duplicate):
    def if_it_clears(board, at, column):
        trial = duplicate(board)
        return at._replace(column=column, row=0) if trial.drop(at.piece, column) else at

    assert played("I0,I4,Q0m8", Rules(movements={"m": if_it_clears})).rows == ["........QQ"]


def test_movements_are_part_of_the_value():
    by_name, by_function = (Rules(movements={"S": how}) for how in ("slide", slide))
    assert (by_name.movements, by_function.movements) == ({"s": "slide"}, {"s": slide})
    assert len({Rules(), by_name, by_function, Rules(movements={"t": "slide"})}) == 4
    assert pickle.loads(pickle.dumps([by_name, by_function])) == [by_name, by_function]
    assert eval(repr(by_name)) == by_name


def test_a_lambda_is_not_pickled():
    with pytest.raises(TypeError, match=r"movement m cannot be pickled.*top level of a module"):
        pickle.dumps(Rules(movements={"m": lambda board, at, n: at}))


@pytest.mark.parametrize("movement", ["slide", slide, partial(slide)])
def test_an_importable_movement_needs_no_main_module(movement):
    assert not needs_main_module(Rules(movements={"m": movement}))
    assert not needs_main_module(Rules())


PROGRAM = """
from functools import cache, partial
from tetrisbatch import Rules
from tetrisbatch._rules.rules import needs_main_module
from tetrisbatch._rules.slide import slide

def stay(board, at, number):
    return at

@cache
def wrapped(board, at, number):
    return at

class Stay:
    def __call__(self, board, at, number):
        return at

for movement in stay, wrapped, partial(stay), Stay(), Stay().__call__, partial(slide, Stay()):
    print(needs_main_module(Rules(movements={"s": "slide", "m": movement})))
"""


def test_whatever_a_program_defines_needs_its_main_module():
    assert execute(sys.executable, "-c", PROGRAM).stdout.split() == ["True"] * 6


@pytest.mark.parametrize(
    ("offer", "cause"),
    [
        ("slide = os:getcwd", "given to both os:getcwd and tetrisbatch"),
        ("broken = absent_module:spin", "cannot be imported: ModuleNotFoundError"),
        ("broken = os:sep", "stands for os:sep, which is not a function"),
    ],
)
def test_a_faulty_package(tmp_path, monkeypatch, offer, cause):
    (tmp_path / "faulty-1.dist-info").mkdir()
    (tmp_path / "faulty-1.dist-info/entry_points.txt").write_text(f"[{plugins.GROUP}]\n{offer}")
    monkeypatch.syspath_prepend(tmp_path)
    plugins.find.cache_clear()
    with pytest.raises(InputError, match=cause):
        Rules(movements={"m": offer.split()[0]})
