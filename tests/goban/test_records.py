"""SGF game records."""

import pytest

from tests.commands import DATA
from tetrisbatch import InputError
from tetrisbatch.goban import IllegalMove, Status, load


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
        ("(\nTE[no semicolon]\nSZ[2]\n;B[ba](;W[aa])(;W[bb]))", "o# .."),
        ("Won by (B[lack])\n(;SZ[2];B[aa])", "#. .."),
        ("(;SZ[4:1]AW[ca];B[aa];B[ba])", "..o."),  # a suicide
        ("(;SZ[4:1]AW[aa][ca];B[ba];W[aa])", "o.o."),  # a ko retaken at once
        ("(;SZ[2];B[aa])".encode("utf-16"), "#. .."),
    ],
)
def test_records(read, record, board):
    assert str(read(record)).split() == board.split()


@pytest.mark.parametrize(
    "text",
    [
        "PB[Ann[3d]]",
        "PB[Ann [3d] ]PW[Bob [1k]]",
        "PB[[KR] Ann [3d]]",
        "PB[Ann[3d][KR]]",
        "PB[Ann (KR [3d])]",
        "PB[Ann [3d] (Japan)]",
        "PB[[3d] Bob]",
        "EV[Cup]2024]",
        "C[Ann [3d]: hi :] there\nBob [1k]: good luck; have fun]",
        "C[see [1] and [2]; then resign]",
        "C[a record starts (;GM[1\\]]",
    ],
)
def test_a_bracket_in_a_text_need_not_be_escaped(read, text):
    assert str(read(f"(;SZ[2]{text};B[aa]{text}(;W[bb]{text})(;W[ab]{text}))")) == "#.\n.o"


def test_brackets_in_prose_are_no_text_of_the_game_before(read):
    games = "(;SZ[1]C[the end])\n[Round 2]\n(;SZ[1]AB[aa]C[the end])\n[sent by mail]"
    assert [str(read(games, game=game)) for game in (1, 2)] == [".", "#"]


@pytest.mark.parametrize(
    ("size", "move"),
    [
        ("9", "jj"),
        ("13", "nn"),
        ("9", "tt"),
        ("19", "zz"),
        ("21", "vv"),
        ("5:3", "fd"),
        (9, "PASS"),
    ],
)
def test_a_pass_may_be_written_off_the_board(read, size, move):
    goban = read(f"(;SZ[{size}];B[aa];W[{move}])", move=2)
    assert (str(goban).replace(".", "").strip(), goban.turn) == ("#", Status.BLACK)


def test_tt_is_a_point_of_a_large_board(read):
    assert read("(;SZ[20];B[tt])").get_status(19, 19) == Status.BLACK


@pytest.mark.parametrize(
    ("start", "side"), [("SZ[]", 19), ("GM[]SZ[ ]", 19), ("SZ[]SZ[9]", 9), ("SZ[9];SZ[]", 9)]
)
def test_an_empty_size_says_nothing(read, start, side):
    goban = read(f"(;{start};B[dd])")
    assert (goban.width, goban.height, goban.get_status(3, 3)) == (side, side, Status.BLACK)


@pytest.mark.parametrize(
    "record",
    [
        "(;SZ[2]AW[aa]\n(B[ab]C[right])\n(B[bb]))",
        "(;SZ[2];W[aa](\nC[right]\n;B[ab])(;B[bb]))",
        "(;SZ[2](W[aa](B[ab])(B[ba]))(W[bb]))",
    ],
)
def test_a_variation_may_lack_its_semicolon(read, record):
    assert str(read(record)) == "o.\n#."


@pytest.mark.parametrize("start", ["(;GM[1]SZ[2:1]", "(SZ[2:1]", "(;C[x]AE[aa][ba]SZ[2:1]"])
@pytest.mark.parametrize("cut", [";B[aa]", ";B[aa](;W[ba])(;W[]", ";B[aa];W", ";B[aa]\nGame 2"])
def test_a_game_that_is_never_closed_hides_no_other(read, start, cut):
    games = "\n".join([f"{start}{cut}", f"{start};W[aa])", f"{start}{cut}", f"{start};W[ba])"])
    assert [str(read(games, game=game)) for game in (2, 4)] == ["o.", ".o"]
    for game in 1, 3:
        with pytest.raises(InputError, match="broken SGF record"):
            read(games, game=game)
    with pytest.raises(InputError, match="the file ends with game 4"):
        read(games, game=5)


@pytest.mark.parametrize("cut", [";B[a", ";B[aa]C[an opening (whi"])
def test_a_game_that_ends_inside_a_value_is_not_joined_to_the_next(read, cut):
    games = f"(;SZ[2:1]{cut}\n(;SZ[2:1];W[ba])"
    assert str(read(games, game=2)) == ".o"
    with pytest.raises(InputError, match=r"saved:1:\d+: broken SGF record: this \[ is never"):
        read(games)


def test_variations_are_not_taken_for_games(read):
    assert str(read("(;SZ[2:1](;GM[1]SZ[2:1];B[aa])(;GM[1];B[ba]))")) == "#."
    with pytest.raises(InputError, match="the file ends with game 1"):
        read("(;SZ[2:1]\n(;B[aa])\n(;B[ba])", game=2)


def test_stopping_early_counts_passes_but_not_handicap_stones(read):
    record = "(;SZ[3:1]HA[2]AB[aa];W[];B[ba];W[aa])"
    boards = [read(record, move=move) for move in range(3)]
    assert [str(goban) for goban in boards] == ["#..", "#..", "##."]
    assert [goban.turn for goban in boards] == [Status.WHITE, Status.BLACK, Status.WHITE]


@pytest.mark.parametrize("record", ["(;HA[2]AB[dd][pp])", "(;PL[W])", "(;B[dd])"])
def test_white_is_next(read, record):
    goban = read(record)
    assert (goban.width, goban.turn) == (19, Status.WHITE)


@pytest.mark.parametrize("handicap", ["", "HA[]", "HA[ ]", "HA[0]", "HA[1]"])
def test_black_is_next_after_set_up_stones_that_are_no_handicap(read, handicap):
    assert read(f"(;{handicap}AB[dd])").turn == Status.BLACK


def test_play_stays_strict_after_a_record(read):
    with pytest.raises(IllegalMove, match="ko"):
        read("(;SZ[4:1]AW[aa][ca];B[ba])").play(0, 0)


def test_one_of_several_games(read):
    games = "(;SZ[2:1];B[aa])\nA note\n(;SZ[2:1];B[aa] 7 C[)](;W[ba]))(SZ[3:1];W[ca];B[aa])"
    assert str(read(games, game=1)) == "#."
    assert str(read(games, game=3, move=1)) == "..o"
    with pytest.raises(InputError, match="saved:3:17: broken SGF record: unexpected '7'"):
        read(games, game=2)
    with pytest.raises(InputError, match="there is no game 4: the file ends with game 3"):
        read(games, game=4)
    with pytest.raises(InputError, match="a drawing, not an SGF record: it has no games"):
        read("#.", game=1)
    with pytest.raises(ValueError, match="1 or more"):
        read(games, game=0)


@pytest.mark.parametrize(
    ("label", "codec", "comment"),
    [
        ("Shift_JIS", "cp932", "表"),
        ("Windows-31J", "cp932", "①評価は可能"),
        ("x-sjis", "cp932", "評"),
        ("CP932", "cp932", "表\\]"),
        ("sjis", "cp932", "瑟表"),  # by chance, these bytes are UTF-8 too
        ("gb2312", "gbk", "乗"),
        ("Big5", "big5", "成功"),
        ("ISO-2022-JP", "iso2022_jp", "ぼぽ"),
        ("ISO-8859-1", "latin-1", "é\\];W[bb"),
        ("UTF-8", "utf-8", "é\\];W[bb"),
        ("UTF-16", "latin-1", "[é\\] é"),
    ],
)
def test_a_comment_in_any_character_set_hides_no_move(read, label, codec, comment):
    record = f"(;SZ[2]CA[{label}]C[{comment}];B[aa])"
    assert str(read(record.encode(codec))) == "#.\n.."


@pytest.mark.parametrize("name", [b"\xc0\xee\xca", b"\x81\\\\"], ids=["cut", "escaped"])
def test_half_a_character_hides_no_move(read, name):
    assert str(read(b"(;SZ[2]CA[gb2312]PB[%b];B[aa])" % name)) == "#.\n.."


@pytest.mark.parametrize("charset", ["", "CA[unheard-of]", "CA[UTF-8]", "CA[GBK]CA[Big5]"])
@pytest.mark.parametrize("comment", ["表", "不可能", "評価"])
def test_a_character_set_that_matters_must_be_named(read, charset, comment):
    with pytest.raises(InputError, match=r"saved:2:\d: .* as in CA\[Shift_JIS\]"):
        read(f"(;{charset}\nC[{comment}];B[aa])".encode("cp932"))


def test_a_move_that_is_not_there(read):
    with pytest.raises(InputError, match="saved: there is no move 2: the record ends at move 1"):
        read("(;B[aa])", move=2)
    with pytest.raises(InputError, match="a drawing, not an SGF record"):
        read("#.", move=0)
    with pytest.raises(ValueError, match="0 or more"):
        read("(;B[aa])", move=-1)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("(;C[;é]\n;B[aa];W[aa])", "2:7: move 2, W[aa]: (0, 0) is occupied"),
        ("(;FF[4];SZ[9];B[aa])", "1:8: the board is already 19 x 19"),
        (";B[aa](;W[bb])", "1:1: this move stands before the ("),
        ("(;SZ[9];B[ja])", "1:8: move 1, B[ja]: (9, 0) is off the 9 x 9 board"),
        ("(;SZ[9];B[pp])", "1:8: move 1, B[pp]: (15, 15) is off the 9 x 9 board"),
        ("(;SZ[9]AB[jj])", "1:2: AB[jj]: (9, 9) is off the 9 x 9 board"),
        ("(;C[try ;B[aa];W[bb]])", "1:21: broken SGF record: unexpected ']': inside a value"),
        ("(;C[try ;B[aa];W[bb]C[ok]])", "1:26: broken SGF record: unexpected ']'"),
        ("(;C[ok] 7;B[aa])", "1:9: broken SGF record: unexpected '7'"),
        ("(;C[ok] 7 AddBlack[aa])", "1:9: broken SGF record: unexpected '7'"),
        ("(;C[ok];Baa])", "1:9: broken SGF record: this property has no value"),
        ("(;PB[Ann]AWaa][bb])", "1:10: broken SGF record: this property has no value"),
        ("(;C[ok] 7[aa])", "1:9: broken SGF record: unexpected '7'"),
        ("(;C[ok];b[aa])", "1:8: a property's name needs capital letters"),
        ("(;(;C[ok] 7)(;C[no];B[aa]))", "1:11: broken SGF record: unexpected '7'"),
        ("(;PB[Ann :])]AB[aa])", "1:14: the game has ended, but more SGF follows"),
        ("(;B[D4\x1b])", "1:2: move 1, B[D4\\x1b]: a point is two letters"),
        ("(;AB[aa:z])", "1:2: AB[aa:z]: a point is two letters"),
        ("(;B[aa]W[bb])", "1:2: this node holds several moves"),
        ("(;b[aa])", "1:2: a property's name needs capital letters"),
        ("(;SZ[53])", "1:2: SZ[53] is not a board size from 1 to 52"),
        ("(;SZ[big])", "1:2: SZ[big] is not a board size"),
        ("(;GM[3])", "1:2: GM[3] is a game other than Go"),
        ("(1)", "1:1: broken SGF record: it must start with (;"),
        ("(;B[aa]\n;W[bb]", "2:7: broken SGF record: it ends before its closing )"),
        ("(;B[aa];W[b", "1:10: broken SGF record: this [ is never closed"),
        ("(;B[aa] 7;W[bb])", "1:9: broken SGF record: unexpected '7'"),
        ("(;B[aa];W;B[bb])", "1:9: broken SGF record: this property has no value"),
        ("(;B[aa];[bb])", "1:9: broken SGF record: this value has no property"),
        ("(;B[aa]())", "1:8: broken SGF record: a variation must start with (;"),
        ("(;(;B[aa]);W[bb])", "1:11: broken SGF record: only ( or ) may follow"),
        ("(;B[aa]);W[bb])", "1:9: the game has ended, but more SGF follows"),
        ("(;B[aa])\n(;B[bb])", "2:2: a second game starts here: pick a game with --game N"),
    ],
)
def test_errors_give_the_place_and_cause(read, record, message):
    with pytest.raises(InputError) as error:
        read(record)
    assert str(error.value).startswith(f"saved:{message}")
