"""Boards as people draw, paste and save them."""

import itertools

import pytest

from tetrisbatch import InputError
from tetrisbatch.goban import Goban, _drawing, _files, load

BOARD = ".#.\n#o#\n.#."


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(saved):
        (tmp_path / "board").write_bytes(saved.encode() if isinstance(saved, str) else saved)
        return str(load("board"))

    return read


@pytest.fixture(params=[5, _files.BLOCK_SIZE])
def any_block_size(request, monkeypatch):
    monkeypatch.setattr(_files, "BLOCK_SIZE", request.param)


@pytest.mark.parametrize(
    "saved",
    [
        BOARD,
        "\n \n . #.\n# o #  \n\t.#.\n\n \n",
        "\ufeff.#.\r\n#o#\r\n.#.\r\n\x1a",
        ".#.\r#o#\r.#.\r",
        ".\xa0#\xa0.\n#\u3000o\u200b#\n.#.",
        "+ X ,\nX O X\n. x .",
        BOARD.encode("utf-16"),
        BOARD.encode("utf-16-be"),
    ],
)
def test_forms_of_one_board(read, any_block_size, saved):
    assert read(saved) == BOARD


@pytest.mark.parametrize("rows", [BOARD, BOARD.splitlines(True), iter([*BOARD.split(), ""])])
def test_rows_may_be_one_string_or_any_iterable(rows):
    assert str(Goban(rows)) == BOARD


def test_rows_are_strings():
    with pytest.raises(TypeError, match="a row must be a string, not list"):
        Goban([["#", "."]])


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("\n...\n. .\n...", "board:3: this row has 2 points, but the first row has 3"),
        ("...\n.\n.\n...", "board:2: this row has 1 point, but the first row has 3"),
        ("..\n..\n.....", "board:3: this row has 5 points, but the first row has 2"),
        ("..\n\n..", "board:2: an empty line stands between two rows"),
        ("...\r\n. .\xa0.     é", "board:2:11: 'é' is not a point"),
        (".\x1b[2J", "board:1:2: '\\x1b' is not a point"),
        (b"..\n.\xff", "board:2:2: '\\xff' is not a point"),
        ("", "board: there is no board here"),
        (" \n\n", "board: there is no board here"),
    ],
)
def test_errors_give_the_place_and_cause(read, any_block_size, saved, message):
    with pytest.raises(InputError) as error:
        read(saved)
    assert str(error.value).startswith(message)


def test_commas_between_all_points_are_not_taken_for_star_points(read):
    with pytest.raises(InputError, match="board:1: commas separate these points"):
        read(".,#,.\n#,o,#\n")


def test_coordinates_around_a_board_are_passed_over(read):
    assert read("\n  A B C\n3 . X . 3  WHITE (O)\n2 X(O)X 2\n1 . X . 1\n  A B C\n") == BOARD
    with pytest.raises(InputError, match="board:2:5: 'Q' is not a point"):
        read("  A B\n1 . Q 1\n")
    with pytest.raises(InputError, match="board:3:1: '>' is not a point"):
        read("  A B\n2 . .\n>1 . .\n")
    with pytest.raises(InputError, match="board:2: row 2, counting from the bottom, is labelled 3"):
        read("  A B\n3 . .\n1 . .\n")


def test_the_limit_is_exact(monkeypatch):
    monkeypatch.setattr(_drawing, "MAX_POINTS", 6)
    assert Goban([". . .", ". . ."]).height == 2
    with pytest.raises(InputError, match="too large"):
        Goban(["......."])


@pytest.mark.parametrize(
    ("symbol", "limit"), [("#", "100,000,000 points"), (" ", "400,000,000 characters")]
)
def test_endless_input_is_refused(symbol, limit):
    with pytest.raises(InputError, match=limit):
        Goban(itertools.repeat(symbol * 10_000))
