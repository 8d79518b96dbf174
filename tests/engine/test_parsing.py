"""The engines read what the plain parser reads, and refuse what it refuses."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.driving import assert_agrees_with_board, every_engine, every_well, play, scalar
from tests.engine.strategies import FRAGMENTS
from tetrisbatch import InputError, Rules, height

soup = st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=3), max_size=80).map(b"".join)
block_sizes = st.sampled_from([None, 1, 2, 3, 7, 63, 64, 65, 200])


@every_well
@settings(max_examples=300)
@given(soup, block_sizes)
def test_arbitrary_bytes(make, text, block_size):
    assert_agrees_with_board(make(), text, block_size=block_size)


@every_well
@settings(max_examples=200)
@given(soup, block_sizes)
def test_arbitrary_bytes_with_rotation_in_a_wide_well(make, text, block_size):
    rules = Rules(width=20, rotation=True)
    assert_agrees_with_board(make(rules), text, rules, block_size)


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("Q9", "Q9 sticks out of the well: Q fits columns 0 to 8"),
        ("Q10", "Q10 sticks out of the well: Q fits columns 0 to 8"),
        ("I-1", "I-1 sticks out of the well: I fits columns 0 to 6"),
        ("Q", "Q has no column: write it straight after the letter, as Q0"),
        ("Q 0", "Q has no column: write it straight after the letter, as Q0"),
        ("Q0Q2", "Q0Q2 is not a move: write a letter and a column, then a comma"),
        ("Q01", "Q01 is not a move: write a letter and a column, then a comma"),
        ("X0", "X0 is not a move: there is no piece X: the pieces are Q, Z, S, T, I, L, J"),
        ("T3r1", "T3r1 is not a move: these rules have no rotation"),
        ("\x1b[2J" + "x" * 99, "\\x1b[2Jxxxxxxxx... is not text: is this a binary file?"),
    ],
)
def test_a_refusal_names_place_and_cause(word, cause):
    with pytest.raises(InputError) as caught:
        height(f"\ufeffQ0,\u00a0{word},Q0")
    assert (caught.value.column, caught.value.cause) == (5, cause)


@every_engine
def test_a_blank_line_has_no_moves(make):
    text = b'Q0\n\n,, ""\nQ0,Q2,Q4,Q6,Q8,\n' * 500
    assert play(make(), text)[0] == [(2, 0, 1, 2), (0, 0, 0, 0), (0, 0, 0, 0), (0, 2, 5, 2)] * 500


@pytest.mark.parametrize("text", [b"X0,", bytes(100)])
def test_a_bad_word_is_reported_before_its_line_ends(text):
    records = scalar().play(text)
    assert (len(records), [bad_move[:2] for bad_move in records.bad_moves]) == (0, [(0, 1)])


@every_engine
@pytest.mark.parametrize(("line", "column"), [(b"Q0\r", 1), (b"Q0,\r", 4), (b"\rQ0", 1)])
def test_a_carriage_return_is_a_bad_byte(make, line, column):
    good = b"Q0\n" * 500
    rows, bad_moves = play(make(), good + line + b"\n" + good)
    assert rows == [(2, 0, 1, 2)] * 500 + [(-1, -1, -1, -1)] + [(2, 0, 1, 2)] * 500
    assert [bad_move[:2] for bad_move in bad_moves] == [(500, column)]


def test_a_line_has_no_record_until_its_line_feed():
    engine = scalar()
    assert list(engine.play(b"Q0,Q0\nI0,I")) == [(4, 0, 2, 4)]
    assert list(engine.play(b"4,Q8")) == []
    assert list(engine.play(b"\n")) == [(1, 1, 3, 2)]


def test_a_byte_order_mark_is_a_separator():
    assert play(scalar(), "\ufeff\nQ0\ufeffQ0\n".encode())[0] == [(0, 0, 0, 0), (4, 0, 2, 4)]


def test_only_a_few_bad_moves_are_kept():
    records = scalar().play(b"X\n" * 9)
    assert (len(records), len(records.bad_moves)) == (9, 5)
