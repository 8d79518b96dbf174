"""A replayed line goes as on a `Board`, and its movements cannot tell the two apart."""

import copy
import pickle
import random
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.driving import BAD, play
from tests.plain import plain_peak
from tetrisbatch import Board, InputError, Placement, Rules
from tetrisbatch._engine import BLOCK, borrowed
from tetrisbatch._rules.moves import spell, words
from tetrisbatch._rules.rules import legal_moves

HOLLOW = {"O": ["###", "#.#", "###"], "D": ["#"], "C": ["##", "#.", "##"]}
WELLS = [
    {},
    {"width": 4, "rotation": True},
    {"width": 3, "rotation": True},  # An I fits only on its end.
    {"width": 4, "rotation": True, "standard": False, "pieces": HOLLOW},
    {"width": 64, "pieces": {"B": ["#" * 8] * 8}},
]


def outcome(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except (InputError, TypeError, AttributeError) as error:
        return type(error)


def facts(board):
    return board.height, board.cleared, board.holes, board.column_heights, board.rows


def on_a_board(line, rules):
    """Return a line's record, and the column and cause of its bad move if it has one."""
    board = Board(rules)
    try:
        board.play(line)
    except InputError as error:
        return BAD, [(error.column, error.cause)]
    return (board.height, board.cleared, len(list(words(line))), plain_peak(line, rules)), []


def replayed(lines, rules, block_size=BLOCK):
    """Return the records and the bad moves of lines that all have a movement."""
    with borrowed(rules) as engine:
        records, bad_moves = play(engine, "".join(f"{x}\n" for x in lines).encode(), block_size)
        assert engine.game.lines_started == len(lines)
    return records, [(bad.column, bad.explained(rules).cause) for bad in bad_moves]


def assert_agrees(line, **keywords):
    rules = Rules(**keywords)
    record, errors = on_a_board(line, rules)
    assert replayed([line] * 2, rules) == ([record] * 2, errors * 2)
    return record


@settings(max_examples=50)
@given(st.sampled_from(WELLS), st.integers(), st.sampled_from([5, 100, BLOCK]))
def test_a_movement_sees_and_does_the_same_as_on_a_board(well, seed, block_size):
    """The movement asks about random places, and puts a random piece into any hollow."""
    seen = []

    def jump(board, at, number):
        rng = random.Random(number)
        seen.append((at, facts(board), facts(board.copy()), str(board)))
        for _ in range(8):
            piece, turns = rng.choice(list(rules.pieces)), rng.randrange(4) * rules.rotation
            column, row = rng.randint(-1, rules.width), rng.randint(-1, board.height + 1)
            fits = board.fits(piece, column, row, turns)
            landing = outcome(board.landing, piece, column, turns, start=row)
            seen.append((fits, landing, outcome(board.landing, piece, column, turns)))
            if fits and row <= board.height:
                at = Placement(piece, column, rng.choice([row, landing, landing]), turns)
        return at

    rules = Rules(**well, movements={"j": jump, "s": "slide"})
    rng, drops = random.Random(seed), [spell(move) for move, _ in legal_moves(rules)]

    def word(least_suffixes):
        letters = rng.choices("js", k=rng.randint(least_suffixes, 2))
        return rng.choice(drops) + "".join(f"{x}{rng.randrange(100)}" for x in letters)

    lines = [",".join([*(word(0) for _ in range(rng.randrange(40))), word(1)]) for _ in range(3)]
    for line in lines:
        Board(rules).play(line)
    seen_on_boards, seen = seen, []
    records, errors = replayed(lines, rules, block_size)
    assert seen == seen_on_boards
    assert (records, errors) == ([on_a_board(line, rules)[0] for line in lines], [])


class Subclass(Placement):
    pass


def change_a_copy(duplicate):
    def movement(board, at, number):
        trial = duplicate(board)
        assert (type(trial), facts(trial), trial) == (Board, facts(board), board)
        assert trial.play("I2,Q6,Q8") == 1
        assert facts(trial)[2:] == facts(Board.from_rows(trial.rows))[2:]
        return at

    return movement


@pytest.mark.parametrize(
    "movement",
    [
        lambda board, at, n: at._replace(piece="t"),
        lambda board, at, n: at._replace(column=np.int8(7), row=True),
        lambda board, at, n: Subclass("I", 0, 2),
        lambda board, at, n: board.rows.clear() or board.column_heights.clear() or at,
        change_a_copy(lambda board: board.copy()),
        change_a_copy(copy.copy),
        change_a_copy(copy.deepcopy),
    ],
)
def test_an_unusual_movement(movement):
    assert assert_agrees("Q0,Q4m7m7,Q4", movements={"m": movement}) != BAD


@pytest.mark.parametrize(
    "movement",
    [
        lambda board, at, n: 1 // 0,
        lambda board, at, n: sys.exit(),
        lambda board, at: at,
        lambda board, at, n: None,
        lambda board, at, n: tuple(at),
        *(
            lambda board, at, n, field=field, value=value: at._replace(**{field: value})
            for field, values in {
                "piece": ["X", "", None, [], "\u0131"],
                "column": [1, 9, -1, 2**63 - 1, -(2**63), 2**64 + 4, 4.0, "4"],
                "row": [3, -1, 2**63 - 1, 2**64, None],
                "turns": [1, -1, 2**64, 0.0],
            }.items()
            for value in values
        ),
        lambda board, at, n: board.drop("Q", 8),
        lambda board, at, n: board.place(*at),
        lambda board, at, n: board.clear(),
        lambda board, at, n: board.play("Q8"),
        lambda board, at, n: board.landing("Q", 9),
        lambda board, at, n: board.landing("Q", 1, start=1),
        lambda board, at, n: board.fits("Q", 1.0, 1),
        lambda board, at, n: board.fits("Q", 1, 1, 1),
    ],
)
def test_a_faulty_movement_gets_the_same_error(movement):
    assert assert_agrees("Q0,Q4m7,Q0", movements={"m": movement}) == BAD


def look(board, at, number):
    far = 2**63 - 1
    look.answers = [
        isinstance(board, Board),
        repr(board),
        pickle.loads(pickle.dumps(board)),
        (board == board.copy(), board.copy() == board, board != Board()),
        board.from_rows(board.rows).play("Q0"),
        outcome(hash, board),
        outcome(setattr, board, "height", 0),
        [board.fits(piece="q", column=np.int64(2), row=row) for row in (0, far, far + 1, -far)],
        [board.landing("T", 0, turns=0, start=row) for row in (None, np.int64(5), far, far + 1)],
        outcome(board.landing, "Q", 1.0),
    ]
    return at


def test_the_view_has_all_that_a_board_has():
    rules, line = Rules(movements={"m": look}), "I0,I4,Q8,L0,Q4m0"
    Board(rules).play(line)
    expected, look.answers = look.answers, None
    replayed([line], rules)
    assert look.answers == expected


def test_a_note_on_the_board_lasts_as_long_as_its_line():
    def count(board, at, number):
        board.count = getattr(board, "count", 0) + 1
        return at._replace(column=2 * board.count, row=0)

    assert assert_agrees("Q0m0,Q0m0,Q0m0", movements={"m": count}) == (2, 0, 3, 2)


def test_a_movement_may_use_an_engine_itself():
    def nested(board, at, number):
        assert replayed(["Q0,Q0s2"], rules) == ([(2, 0, 2, 2)], [])
        return at

    rules = Rules(movements={"m": nested, "s": "slide"})
    assert replayed(["I0,I0m0,I0"], rules) == ([(3, 0, 3, 3)], [])


@pytest.mark.parametrize("depth", [255, 256, 257, 700])
def test_a_piece_falls_down_a_deep_shaft(depth):
    """An I roofs the shaft, and a square is put in just below that roof."""

    def tuck(board, at, number):
        return Placement("Q", 2, board.landing("Q", 2, start=board.height - 3))

    line = ",".join(["Q2", *["Q0"] * depth, "I0", "Q0t0", "Q0t0"])
    assert assert_agrees(line, width=4, movements={"t": tuck})[1] == 7


def test_more_words_than_are_remembered():
    numbers = []

    def note(board, at, number):
        numbers.append(number)
        return at

    wanted = [*range(20_000), 10**6 - 1, 10**6, 10**7, 10**30] * 2
    replayed([f"Q0m{number}" for number in wanted], Rules(movements={"m": note}))
    assert numbers == wanted
