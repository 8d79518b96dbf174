"""Boards as people paste them: with coordinates, frames and marks, or from Sensei's Library."""

import itertools
import random
import re

import pytest
from sgfmill import ascii_boards, boards

from tetrisbatch import InputError
from tetrisbatch.goban import Goban, IllegalMove, Status, is_taken

GNU_GO = "  A B C\n3 . X . 3  WHITE (O) has captured 0 stones\n2 X O X 2\n1 . X . 1\n  A B C\n"
LEELA_ZERO = """=
Passes: 0            Black (X) Prisoners: 0
White (O) to move    White (O) Prisoners: 0

   a b c
 3 . X .  3
 2(X)O X  2
 1 . X .  1
   a b c

Hash: 5A0C Ko-Hash: 77E1

Black time: 01:00:00
"""
MINIGO = "   A B C\n 3 . X .  3\n 2 X O X< 2\n 1 * X .  1\n   A B C\nMove: 5. Captures X: 0 O: 0\n"
MINIGO_IN_COLOUR = re.sub(r"([XO.*][ <])(?=.*[1-3]\n)", "\x1b[0;31;43m\\1\x1b[0m", MINIGO)
MICHI = "Move: 5   Black: 0 caps   White: 0 caps\n 3  .(X).\n 2  X O X\n 1  . X .\n    A B C\n"
OPEN_SPIEL = "GoState(komi=7.5, to_play=W, history.size()=5)\n\n 3 +X+\n 2 XOX\n 1 +X+\n   ABC\n"


@pytest.mark.parametrize(
    "pasted",
    [
        GNU_GO,
        f"= \n{GNU_GO}\n",
        f"=12\n{GNU_GO}\n",
        LEELA_ZERO,
        MINIGO,
        MINIGO_IN_COLOUR,
        MICHI,
        OPEN_SPIEL,
        "  A B C\n3 . X . 3\n2 [X] O X 2\n1 .>X<. 1",
        ". X .\nX O X\n. X .\na b c",
        "A B C\n3.X.3\n2XOX2\n1.X.1",
        ". X .\nX O)X\n. X).",
        "(.)X .\nX(O)X\n* X `",
        "+-------+\n| . X . |\n| X O X)|\n| . X . |\n+-------+",
        "|.X.|\n|XOX|\n|.X.|",
        "Move: 5\n    A B C\n  +-------+\n3 | . X . |\n2 | X O)X |\n1 | . X . |\n  +-------+",
        "= MoveNum: 5 HASH: 0F\n  A B C\n3 . X .\n2 X1O2X3\n1 .1X .\nNext player: White",
        "$$ +-------+\n$$ | . X . |\n$$ | X O X |\n$$ | , X . |\n$$ +-------+",
        "$$ A [ko]\n$$ -------\n$$ | a B C |\n$$ | Y @ # |\n$$ | x X M |\n$$ -------\n$$ [a|Ko]",
        "\n $$Bc19m21 Black first\n $$ . 1 .\n $$ 3 0 5\n $$ . 9 .\n $$ {AR 1:1 2:2}\n $$",
        "$$W\n$$.2.\n$$416\n$$.0.",
        "$$ . X .\n$$ X O X\n$$ . X .",
        "$$ Ko\n$$ . X .\n$$ X O X\n$$ . X .",
    ],
)
def test_forms_of_one_board(read, pasted):
    assert str(read(pasted)) == str(Goban(pasted)) == ".#.\n#o#\n.#."


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        ("  A B\n1 . Q 1\n", "2:5: 'Q' is not a point"),
        ("  A B\n2 . .\n>1 . .\n", "3:1: '>' is not a point"),
        ("  A B\n3 . .\n1 . .\n", "2: row 2, counting from the bottom, is labelled 3"),
        ("3 . .\n1 . .\n  a b", "1: row 2, counting from the bottom, is labelled 3"),
        ("1 X .\n2 . O\n  A B", "2: row 1, counting from the bottom, is labelled 2"),
        ("1 X O    X X\n  A B", "1: this row has 4 points, but the letters below name 2"),
        ("1 X........\n  ABCDEFGHI", "2: Go boards have no column I"),
        ("2 X .\n1 . O", "1:1: '2' is not a point"),
        ("Xab\n...\nA B C", "1:2: 'a' is not a point"),
        ("X [a] O", "1:3: '[' is not a point"),
        (".X1\n.O2", "1:3: '1' is not a point"),
        (". X0\n. X0", "1:4: '0' is not a point"),
        (". * .\n* O *", "1:3: '*' could be Black or a star point"),
        ("+----\n| O X\n| X .", "2: the frame has no bottom side"),
        ("- - -\nX O X\n- - -", "2: the frame has no left side"),
        ("| O X |\n| X .", "2: this row has no | on its right"),
        ("$$B\n$$ | O X\n$$ X .", "3: this row has no | on its left"),
        ("$$B\n$$ | O | X", "2:8: '|' is not a point"),
        ("$$B\n$$ O X\n$$ ---\n$$ X .", "3: this edge lies inside the board"),
        ("$$B\n$$ O X\n\n$$W\n$$ X .", "3: an empty line stands between two rows"),
        ("$$B\n$$ O X\n$$ X", "3: this row has 1 point"),
        ("$$B\n$$ O X\nX .", "3: this line lacks the diagram's $$"),
        ("$$B\n$$ X ?", "2:6: '?' is not a point"),
        ("$$B\n$$ X o X", "2:6: 'o' could be a stone or a label"),
        ("$$B\n$$ X 12", "2:6: '12' could be one move or several"),
        ("$$ a X 1\n$$ X O X", "1: this could be a title or a row"),
        ("$$B Only a title", " there is no board here"),
        pytest.param("X O)\n" * 60_000, "1:4: ')' is not a point", id="large"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused(read, pasted, message):
    with pytest.raises(InputError) as error:
        read(pasted)
    assert str(error.value).startswith(f"saved:{message}")


@pytest.mark.parametrize("side", [2, 9, 10, 19, 25])
def test_boards_as_sgfmill_prints_them(read, side):
    chance = random.Random(side)
    rows = ["".join(chance.choices("#o.", k=side)) for _ in range(side)]
    board = boards.Board(side)
    board.board = [[{"#": "b", "o": "w"}.get(point) for point in row] for row in reversed(rows)]
    assert str(read(ascii_boards.render_board(board))).split() == rows


def test_a_stone_on_an_open_side_has_a_freedom():
    goban = Goban(["$$ ------+", "$$ O X O |", "$$ X O . |"])
    assert goban.freedoms(0, 0) == {(-1, 0)}
    assert (goban.get_status(-1, 0), goban.get_status(0, -1)) == (Status.EMPTY, Status.OUT)
    assert list(goban.taken()) == [(1, 0)]
    with pytest.raises(IllegalMove, match="off the 3 x 2 board"):
        goban.play(-1, 0)
    assert goban.play(2, 1) == [{(2, 0)}]


@pytest.mark.parametrize("edges", list(itertools.product([False, True], repeat=4)))
def test_an_open_side_is_like_one_more_line_of_empty_points(edges):
    top, bottom, left, right = edges
    dice = random.Random(str(edges))
    rows = ["".join(dice.choices("XO.", [5, 5, 1], k=5)) for _ in range(4)]
    lines = ["-----"] * top + ["|" * left + row + "|" * right for row in rows] + ["-----"] * bottom
    goban = Goban(["$$B", *(f"$$ {line}" for line in lines)])
    rows = ["....."] * (not top) + rows + ["....."] * (not bottom)
    wider = Goban("." * (not left) + row + "." * (not right) for row in rows)
    dx, dy = int(not left), int(not top)

    def shifted(points):
        return {(x + dx, y + dy) for x, y in points}

    assert shifted(goban.taken()) == set(wider.taken())
    for x, y in itertools.product(range(5), range(4)):
        taken = wider.is_taken(x + dx, y + dy)
        assert goban.is_taken(x, y) == is_taken(goban.get_status, x, y) == taken
        assert shifted(goban.freedoms(x, y)) == wider.freedoms(x + dx, y + dy)
