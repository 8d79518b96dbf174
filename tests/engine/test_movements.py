"""Under rules with movements, the engine gives what `Board` gives."""

import os
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.driving import BAD, lines_of, play
from tests.plain import plain_peak
from tetrisbatch import Board, InputError, Rules
from tetrisbatch._engine import BLOCK, borrowed
from tetrisbatch._engine.movements import moving_engine
from tetrisbatch._rules.moves import words

SLIDING = Rules(rotation=True, movements={"s": "slide"})
GOOD_MOVES = [
    *(b"Q0,", b"I0;", b"I4 ", b"Q8,", b"t3r1,"),
    *(b"Q6s2,", b"i0R1S9s3\xc2\xa0", b"Q0s8\xef\xbb\xbf"),
]
DELIMITERS = [b"\n", b"\n", b"\n", b"\xa0", b"\xef\xbb\xbf"]
BLEMISHES = [
    *(b"Q9", b"s2", b"Q0x1", b"Q0s", b"Q0s1", b"Q0" + b"s1" * 499),
    *(b"\r", b"\xc2", b"\xc3\xa9"),
]


def assert_agrees_with_board(text, block_size):
    expected, errors = [], []
    for row, line in enumerate(lines_of(text)):
        board = Board(SLIDING)
        try:
            board.play(line.replace("\r", "\1"))  # `Board` would take a CR for a line end.
            moves = len(list(words(line)))
            expected.append((board.height, board.cleared, moves, plain_peak(line, SLIDING)))
        except InputError as error:
            expected.append(BAD)
            errors.append((row, error.column, error.cause))
    with borrowed(SLIDING) as engine:
        rows, bad_moves = play(engine, text, block_size)
    causes = [bad.explained(SLIDING).cause.replace(r"\r", r"\x01") for bad in bad_moves]
    assert rows == expected
    assert [(*bad[:2], cause) for bad, cause in zip(bad_moves, causes, strict=True)] == errors


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(GOOD_MOVES * 4 + DELIMITERS * 2 + BLEMISHES), max_size=40),
    st.sampled_from([1, 1, 50]),
    st.sampled_from([1, 2, 3, 7, 100, BLOCK]),
)
def test_the_engine_agrees_with_board_wherever_a_block_ends(fragments, repeats, block_size):
    text = b"".join(fragments) * repeats
    assert_agrees_with_board(text[: 2000 * block_size], block_size)


def test_the_peak_is_where_a_piece_finally_lies():
    with borrowed(SLIDING) as engine:
        records = engine.play(b"Q0,Q0s2\nI0,I4,Q8s8\n")
        assert [(record.height, record.peak) for record in records] == [(2, 2), (1, 2)]


def test_an_empty_block_changes_nothing():
    with borrowed(SLIDING) as engine:
        for block in b"", b"Q0,I0,", b"", b"Q6s2,Q", b"":
            assert len(engine.play(block)) == 0
        assert list(engine.play(memoryview(b"8\n"))) == [(3, 0, 4, 3)]


def test_only_refused_lines_are_replayed():
    with borrowed(SLIDING) as engine:
        records = engine.play(b"Q0\nQ9\nQ2\n" * 100 + b"Q0,I0,Q6s2\nQ0,")
        assert (records[300], len(records.bad_moves)) == ((3, 0, 3, 3), 5)
        assert engine.game.lines_started == 101


def test_a_long_line_is_not_replayed_for_a_mere_bad_word():
    with borrowed(SLIDING) as engine:
        engine.play(b"Q0," * 1000)
        (bad_move,) = engine.play(b"Q0x1,Q0s1\n").bad_moves
        assert (bad_move.column, engine.game.lines_started) == (3001, 0)


@pytest.mark.parametrize("start", [b"Q0,junk,", b"Q0s1,junk,", b"Q0s" + b"1" * 2000])
def test_a_bad_word_is_reported_once_and_before_its_line_ends(start):
    with borrowed(SLIDING) as engine:
        assert len(engine.play(start).bad_moves) == 1
        records = engine.play(b",junk,Q0s1\nQ0s1\n")
        assert (list(records), records.bad_moves) == ([BAD, (2, 0, 1, 2)], [])


@pytest.mark.parametrize("unfinished", [b"Q0,", b"Q0s1,", b"junk,"])
def test_a_reset_forgets_the_unfinished_line(unfinished):
    with borrowed(SLIDING) as engine:
        engine.play(unfinished)
        engine.reset()
        assert list(engine.play(b"I0s1\n")) == [(1, 0, 1, 1)]


def test_a_snapshot_shows_the_game_before_and_after_a_movement():
    with borrowed(SLIDING) as engine:
        engine.play(b"Q0,I0")
        assert engine.snapshot(2) == (3, 0, [0b1111, 0b11])
        engine.play(b"Q6s2")
        assert engine.snapshot(2) == (3, 0, [0b1111, 0b1111])


def test_a_long_line_waits_in_a_file(monkeypatch):
    monkeypatch.setattr(moving_engine, "MOST_HELD", BLOCK)
    with borrowed(SLIDING) as engine:
        tracemalloc.start()
        for block in [b"Q0,I0,", *[b" " * BLOCK] * 40]:
            engine.play(block)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert list(engine.play(b"Q6s2\n")) == [(3, 0, 3, 3)]
    assert peak < 10 * BLOCK


@pytest.mark.parametrize("rest", [b"\n", b"Q0s1,", b"junk,"])
def test_the_file_is_closed_as_soon_as_it_is_not_needed(rest):
    with borrowed(SLIDING) as engine:
        before = len(os.listdir("/dev/fd"))
        engine.play(b" " * 2 * moving_engine.MOST_HELD)
        assert len(os.listdir("/dev/fd")) == before + 1
        engine.play(rest)
        assert len(os.listdir("/dev/fd")) == before
