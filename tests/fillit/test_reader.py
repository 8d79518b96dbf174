import itertools

import pytest

from tests.fillit.puzzles import SHAPES, cells_of, puzzle
from tetrisbatch import InputError
from tetrisbatch.fillit import solve
from tetrisbatch.fillit._reader import read_forgiving, read_strict

BLOCK = "##..\n##..\n....\n....\n"
BAR = "....\n....\n....\n####\n"
BOTH = BLOCK + "\n" + BAR


def test_of_all_ways_to_mark_four_cells_only_the_19_shapes_are_pieces():
    found = []
    for marked in itertools.combinations(range(16), 4):
        text = "".join(".#"[n in marked] + "\n" * (n % 4 == 3) for n in range(16))
        try:
            found += read_strict(text)
        except InputError as error:
            assert "joined by their sides" in error.cause
    assert len(found) == 113
    assert set(found) == {tuple(cells_of(shape.split("/"))) for shape in SHAPES}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOTH + "\n", "10: no empty line may follow the last piece"),
        (BOTH[:-1], "9: the last line must end in a newline"),
        (BLOCK + BAR, "5: an empty line must follow each piece but the last"),
        (BLOCK + "\n\n" + BAR, "6: a row needs 4 characters, not 0"),
        ("\n" + BOTH, "1: a row needs 4 characters, not 0"),
        (BOTH.replace("\n", "\r\n"), "1:5: '\\r' is neither '#' nor '.'"),
        (BOTH.replace("\n", "\r"), "1:5: '\\r' is neither '#' nor '.'"),
        (BOTH.replace("\n", " \n"), "1:5: ' ' is neither '#' nor '.'"),
        (BOTH.replace("\n", "\n\t"), "2:1: '\\t' is neither '#' nor '.'"),
        (BOTH.replace("\n", "\n\n"), "2: a row needs 4 characters, not 0"),
        ("\ufeff" + BOTH, "1:1: '\\ufeff' is neither '#' nor '.'"),
    ],
)
def test_what_editors_do_is_refused_or_forgiven(text, message):
    with pytest.raises(InputError) as caught:
        read_strict(text)
    assert str(caught.value) == message
    assert read_forgiving(text) == read_strict(BOTH)


@pytest.mark.parametrize("read", [read_strict, solve])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pieces"),
        (BOTH.replace("####", "##x#"), "9:3: 'x' is neither '#' nor '.'"),
        (BOTH.replace("####", "\x1b[2J"), "9:1: '\\x1b' is neither '#' nor '.'"),
        (BOTH.replace("####", "####."), "9: a row needs 4 characters, not 5"),
        (BOTH.replace("####", "###."), "6: a piece needs 4 '#', not 3"),
        (BOTH.replace("##..", "##.#"), "1: a piece needs 4 '#', not 6"),
        (puzzle(["##../..##"]), "1: the four '#' of a piece must be joined by their sides"),
        (puzzle(["..##/##.."]), "1: the four '#' of a piece must be joined by their sides"),
        (BLOCK + "\n####\n", "6: a piece needs 4 rows, not 1"),
        (puzzle(["####"] * 27), "131: more than 26 pieces"),
    ],
)
def test_errors_name_the_place_and_the_cause(read, text, message):
    with pytest.raises(ValueError) as caught:
        read(text)
    assert str(caught.value) == message


def test_a_missing_row_is_blamed_on_its_own_piece():
    with pytest.raises(InputError, match=r"^1: a piece needs 4 rows, not 3$"):
        solve("##..\n##..\n....\n\n" + BLOCK)


def test_columns_count_the_indentation():
    with pytest.raises(InputError, match=r"^1:5: 'o' is"):
        solve("  ##o.")


def test_solve_refuses_huge_text_and_bytes():
    with pytest.raises(InputError, match="too long"):
        solve(BOTH * 10_000)
    with pytest.raises(TypeError, match="not bytes"):
        solve(BOTH.encode())
