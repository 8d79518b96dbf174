"""Feeds engines in pieces, and makes games that are hard for them."""

import os
import random
from functools import partial
from unittest import mock

import pytest
from hypothesis import strategies as st

from tests.plain import parse_line
from tetrisbatch import Board, InputError, Rules
from tetrisbatch._engine import Engine
from tetrisbatch._engine.back_ends import available
from tetrisbatch._engine.lanes.dealer import PLAYERS
from tetrisbatch._rules.moves import explain, spell, spellings
from tetrisbatch._rules.rules import legal_moves
from tetrisbatch._tools.generate import generate

STANDARD = Rules()
BACK_ENDS = available()[:-1]
BAD = (-1, -1, -1)
PATTERNS = [
    "Q0,Q2,Q4,Q6",
    "Q8",
    "I6,I0,Q4,I6,I0",
    "Q2,Q4,Q6,Q8",
    "Q0",
    "I0,I4",
    "L8,J8",
    "T7",
    "S0",
]


def engine_on(back_end, rules=STANDARD, **limits):
    with mock.patch.dict(os.environ, TETRISBATCH_ENGINE=back_end):
        return Engine(rules, **limits)


def forced(back_end, player, rules=STANDARD):
    """An engine with this one lane player, which gets every block."""
    engine = engine_on(back_end, rules)
    engine.dealer.seat([player])
    for seated in engine.dealer.players:
        seated.cost = seated.least_cost = -float("inf")
    return engine


def games_in_lanes(engine):
    return sum(player.games_played for player in engine.dealer.players or [])


scalar = partial(engine_on, "portable")
# Leaves the flat well almost at once, and keeps three pages of eight rows in memory.
spilling = partial(scalar, flat_rows=3, page_bits=3, resident_pages=3)

WELLS = {"flat": scalar, "tall": spilling}
LANES = {f"{b}-{p}": partial(forced, b, p) for b in BACK_ENDS for p in PLAYERS}
every_well = pytest.mark.parametrize("make", WELLS.values(), ids=WELLS)
every_player = pytest.mark.parametrize("make", LANES.values(), ids=LANES)
every_engine = pytest.mark.parametrize("make", (WELLS | LANES).values(), ids=WELLS | LANES)
every_back_end = pytest.mark.parametrize("back_end", BACK_ENDS)


def workload(kind, size, seed=1):
    return b"".join(generate(kind, size, seed))


def play(engine, text, piece_size=None):
    """Every record, and every fault with its row counted from the start."""
    size = piece_size or len(text) or 1
    engine.bad_moves_kept = len(text)
    rows, faults = [], []
    for start in [*range(0, len(text), size), None]:
        records = engine.finish() if start is None else engine.play(text[start : start + size])
        faults += [fault._replace(row=len(rows) + fault.row) for fault in records.bad_moves]
        rows += records
    return rows, faults


def assert_agrees_with_board(engine, text, rules=STANDARD, piece_size=None):
    expected, errors = [], []
    lines = text.splitlines(keepends=True)
    if lines[-1:] == ["\ufeff".encode()]:  # all that an editor saves for an empty file
        lines.pop()
    for row, line in enumerate(lines):
        board = Board(rules)
        try:
            moves = list(parse_line(line.rstrip(b"\r\n").decode("utf-8", "surrogateescape"), rules))
            cleared = sum(board.drop(*move) for move in moves)
            expected.append((board.height, cleared, len(moves)))
        except InputError as error:
            expected.append(BAD)
            errors.append((row, error.column, error.cause))
    rows, faults = play(engine, text, piece_size)
    assert rows == expected
    assert [(row, column, explain(word, rules).cause) for row, column, word, _ in faults] == errors


def tidy_game(seed, length, rules=STANDARD, care=8):
    """The best of `care` random moves each time, so that rows clear and holes are dug out."""
    rng = random.Random(seed)
    moves = list(legal_moves(rules))
    board = Board(rules)
    game = []
    for _ in range(length):
        options = rng.choices(moves, k=care)
        move, _ = min(options, key=lambda o: 2 * board.landing(*o[0]) + o[1].height)
        board.drop(*move)
        game.append(spell(move))
    return ",".join(game).encode()


def uniform_moves(rules, count, rng):
    """Each with a comma after it."""
    return "".join(rng.choices([f"{word}," for word, _ in spellings(rules)], k=count)).encode()


@st.composite
def digging_games(draw, longest):
    """Uniform moves, between repeated patterns that leave wells, cover them and dig them out."""
    rng = random.Random(draw(st.integers(0, 10**6)))
    text = b""
    for _ in range(draw(st.integers(1, 12))):
        text += uniform_moves(STANDARD, rng.choice([0, 5, longest]), rng)
        text += f"{rng.choice(PATTERNS)},".encode() * rng.choice([1, 8, 20, longest // 3])
    return text
