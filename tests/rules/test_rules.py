"""`Rules`: its pieces, width, rotation and movements."""

import pickle
from string import ascii_lowercase

import pytest

from tests.commands import DATA, ROOT, tetrisbatch
from tetrisbatch import Board, InputError, Placement, Rules, height
from tetrisbatch._rules.shape import Shape
from tetrisbatch._rules.slide import slide


def test_pieces_add_redraw_or_replace():
    assert set(Rules(pieces={"u": ["#"]}).pieces) == set("QZSTILJU")
    assert Rules(pieces={"i": ["#####"]}).pieces == Rules().pieces | {"I": ("#####",)}
    assert Rules(pieces={"U": ["#"]}, standard=False).pieces == {"U": ("#",)}


def test_a_drawn_o_is_not_taken_for_the_square():
    with pytest.raises(InputError, match="O0r4 is not a move: a piece turns 0 to 3 times"):
        height("O0r4", rules=Rules(pieces={"O": ["#"]}, rotation=True))


def test_rules_are_values():
    rules = Rules(width=12, rotation=True, pieces={"U": ["#.#", "###"]})
    copies = {rules, pickle.loads(pickle.dumps(rules)), eval(repr(rules))}
    assert copies == {rules}
    assert len({Rules(), Rules(width=9), Rules(rotation=True), Rules(pieces={"Q": ["#"]})}) == 4


@pytest.mark.parametrize("protocol", [0, 4])
def test_what_version_1_0_pickled_loads_whole(protocol):
    saved = (ROOT / f"tests/rules/pickled-by-1.0/protocol-{protocol}.pickle").read_bytes()
    standard, cup, board, error = pickle.loads(saved)
    assert {standard, cup} == {
        Rules(),
        Rules(width=12, rotation=True, pieces={"U": ["#.#", "###"]}),
    }
    assert height("U10r1", rules=pickle.loads(pickle.dumps(cup))) == 3
    assert (board.drop("Q", 8), board.rows) == (1, ["........QQ"])
    assert (type(error), str(error)) == (InputError, "games.txt:2:4: a cause")


@pytest.mark.parametrize("protocol", [0, 4])
def test_what_version_1_1_pickled_loads_whole(protocol):
    saved = (ROOT / f"tests/rules/pickled-by-1.1/protocol-{protocol}.pickle").read_bytes()
    standard, cup, by_name, by_function, placement, board = pickle.loads(saved)
    assert (standard, placement) == (Rules(), Placement("T", 1, 2, 3))
    assert cup == Rules(width=12, rotation=True, pieces={"U": ["#.#", "###"]})
    assert by_name == Rules(movements={"s": "slide"})
    assert by_function == Rules(movements={"s": slide})
    # The board has cleared one row, and has another that waits for `clear`.
    assert board == Board.from_rows(["IIIIIIIIQQ", ".T........", "TTT......."], by_name)
    assert (board.cleared, board.holes, board.column_heights[:4]) == (1, 2, [3, 3, 3, 1])
    assert vars(board).keys() == vars(Board()).keys()
    assert (board.play("Q8s3"), board.cleared, board.rows[0]) == (1, 2, ".T.QQ.....")


def test_a_pickle_is_small_and_its_drawings_are_read_once():
    saved = pickle.dumps(Rules(rotation=True))
    assert len(saved) < 300 and pickle.loads(saved) is pickle.loads(saved)


@pytest.mark.parametrize("wrong", ["Q0", "", 0, Rules])
def test_only_rules_are_rules(wrong):
    with pytest.raises(TypeError, match="rules must be a Rules"):
        Board(wrong)


def test_rules_cannot_be_changed():
    drawing = ["#"]
    rules = Rules(pieces={"U": drawing})
    drawing.append("#")
    rules.pieces.clear()
    assert rules.pieces["U"] == ("#",)
    with pytest.raises(AttributeError):
        rules.width = 3


def test_the_limits_are_allowed():
    frame = ["########", *["#......#"] * 6, "########"]
    rules = Rules(width=64, rotation=True, pieces=dict.fromkeys(ascii_lowercase, frame))
    assert height("R56r3,A49,z0", rules=rules) == 16
    assert height("D0", rules=Rules(width=1, standard=False, pieces={"D": ["#"]})) == 0


def test_empty_edges_count_for_nothing():
    assert height("U9", rules=Rules(pieces={"U": ["...", ".#.", "..."]})) == 1


def test_a_piece_may_fit_only_when_turned():
    rules = Rules(width=3, rotation=True)
    assert height("I2r1", rules=rules) == 4
    with pytest.raises(InputError, match="I fits no column"):
        height("I0", rules=rules)


def test_the_pentominoes_are_all_twelve():
    """With their turns and mirror images, there are 63."""
    pieces = Rules.load(DATA / "rules/pentominoes.toml").pieces
    fixed = set()
    for rows in pieces.values():
        for shape in (Shape.drawn(rows), Shape.drawn(rows[::-1])):
            for _ in range(4):
                shape = shape.turned()
                fixed.add(shape.cells)
    assert (len(pieces), len(fixed), set(map(len, fixed))) == (12, 63, {5})


def test_the_wide_well_runs():
    games = "I0,I4,I8,I12,I16\nI19r1\n"
    assert tetrisbatch("run", "--rules", DATA / "rules/wide.toml", stdin=games).stdout == "0\n4\n"
