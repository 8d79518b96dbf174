"""SGF game records."""

import pytest

from tests.commands import DATA
from tetrisbatch import InputError
from tetrisbatch.goban import Status, load


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def replay(saved, move=None):
        (tmp_path / "game").write_bytes(saved.encode() if isinstance(saved, str) else saved)
        return load("game", move)

    return replay


@pytest.mark.parametrize(("game", "side"), [("gnugo-19", 19), ("gnugo-handicap", 9)])
def test_gnu_go_against_itself_ends_on_the_board_that_it_showed(game, side):
    shown = (DATA / "goban" / f"{game}.txt").read_text().splitlines()[1:-1]
    rows = ["".join(line.split()[1 : side + 1]) for line in shown]
    expected = "\n".join(rows).translate(str.maketrans("XO+", "#o."))
    assert str(load(DATA / "goban" / f"{game}.sgf")) == expected
    assert str(load(DATA / "goban" / f"{game}.txt")) == expected


@pytest.mark.parametrize(
    ("record", "board"),
    [
        ("(;SZ[2];B[ba];W[aa];B[ab])", ".# #."),
        ("(;SZ[2];B[];W[aa];B[tt];W[bb])", "o. .o"),
        ("(;SZ[2];W[aa];W[ba])", "oo .."),
        ("(;SZ[2](;B[aa](;W[bb])(;W[ab]))(;B[ba]))", "#. .o"),
        ("(;SZ[3:2]AB[aa:bb]AW[ca];AE[ab];B[cb])", "##. .##"),
        ("(;SZ[2]AW[aa]AB[ba][ab])", "o# #."),
        ("(;SZ[28:1];B[Ba])", "." * 27 + "#"),
        ("Subject: a game\r\n\r\n(;SiZe[2]C[;W[bb\\])];Black[a\r\na])\r\n-- \r\nBye", "#. .."),
        ("(;SZ[2]CA[unheard-of]PB[é];B[aa])".encode("latin-1"), "#. .."),
        ("(;SZ[2]CA[Shift_JIS]C[表];B[aa])".encode("shift_jis"), "#. .."),
        ("(;SZ[2];B[aa])".encode("utf-16"), "#. .."),
    ],
)
def test_records(replay, record, board):
    assert str(replay(record)).split() == board.split()


def test_stopping_early_counts_passes_but_not_handicap_stones(replay):
    record = "(;SZ[3:1]HA[2]AB[aa];W[];B[ba];W[aa])"
    boards = [replay(record, move) for move in range(3)]
    assert [str(goban) for goban in boards] == ["#..", "#..", "##."]
    assert [goban.turn for goban in boards] == [Status.WHITE, Status.BLACK, Status.WHITE]


@pytest.mark.parametrize("record", ["(;HA[2]AB[dd][pp])", "(;PL[W])", "(;B[dd])"])
def test_white_is_next(replay, record):
    goban = replay(record)
    assert (goban.width, goban.turn) == (19, Status.WHITE)


def test_a_move_that_is_not_there(replay):
    with pytest.raises(InputError, match="game: there is no move 2: the record ends at move 1"):
        replay("(;B[aa])", move=2)
    with pytest.raises(InputError, match="a drawing, not an SGF record"):
        replay("#.", move=0)
    with pytest.raises(ValueError, match="0 or more"):
        replay("(;B[aa])", move=-1)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("(;C[;é]\n;B[aa];W[aa])", "2:7: move 2, W[aa]: (0, 0) is occupied"),
        ("(;AW[ab][ba];B[aa])", "1:13: move 1, B[aa]: (0, 0) is suicide"),
        ("(;AB[ab]AW[aa][bb][ca];B[ba];W[aa])", "1:29: move 2, W[aa]: (0, 0) retakes"),
        ("(;SZ[9];B[jj])", "1:8: move 1, B[jj]: (9, 9) is off the 9 x 9 board"),
        ("(;B[D4\x1b])", "1:2: move 1, B[D4\\x1b]: a point is two letters"),
        ("(;AB[aa:z])", "1:2: AB[aa:z]: a point is two letters"),
        ("(;B[aa]W[bb])", "1:2: this node holds several moves"),
        ("(;b[aa])", "1:2: a property's name needs capital letters"),
        ("(;SZ[53])", "1:2: SZ[53] is not a board size from 1 to 52"),
        ("(;SZ[big])", "1:2: SZ[big] is not a board size"),
        ("(;GM[3])", "1:2: GM[3] is a game other than Go"),
        ("(B[aa])", "1:1: broken SGF record: it must start with (;"),
        ("(;B[aa]\n;W[bb]", "2:7: broken SGF record: it ends before its closing )"),
        ("(;B[aa];W[b", "1:10: broken SGF record: this [ is never closed"),
        ("(;B[aa] 7;W[bb])", "1:9: broken SGF record: unexpected '7'"),
        ("(;B[aa];W;B[bb])", "1:9: broken SGF record: property with no values"),
        ("(;B[aa];[bb])", "1:8: broken SGF record: unexpected value"),
        ("(;B[aa]())", "1:8: broken SGF record: empty sequence"),
        ("(;(;B[aa]);W[bb])", "1:10: broken SGF record: unexpected node"),
        ("(;B[aa]);W[bb])", "1:9: the game has ended, but more SGF follows"),
        ("(;B[aa])\n(;B[bb])", "2:1: the game has ended, but more SGF follows"),
        pytest.param("(;C[" + "x" * 10_000_000, " the record is too long", id="long"),
    ],
)
def test_errors_give_the_place_and_cause(replay, record, message):
    with pytest.raises(InputError) as error:
        replay(record)
    assert str(error.value).startswith(f"game:{message}")
