"""Feeds engines in blocks, and makes games that are hard for them."""

import os
import random
from functools import partial
from unittest import mock

import pytest
from hypothesis import strategies as st

from tests.plain import parse_line, plain_peak
from tetrisbatch import Board, InputError, Rules
from tetrisbatch._engine import Engine
from tetrisbatch._engine.back_ends import available
from tetrisbatch._engine.lanes.dispatcher import KERNELS
from tetrisbatch._engine.lanes.lazy_well import LazyWell
from tetrisbatch._engine.reader import Reader
from tetrisbatch._engine.table import MoveTable
from tetrisbatch._rules.moves import spell, spellings
from tetrisbatch._rules.rules import legal_moves
from tetrisbatch._tools.generate import generate

STANDARD = Rules()
BACK_ENDS = available()[:-1]
BAD = (-1, -1, -1, -1)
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


def engine_on(back_end, rules=STANDARD, ceiling=1 << 18, most_debt=4096, **paging):
    reader = Reader(LazyWell(MoveTable(rules), ceiling, most_debt), **paging)
    with mock.patch.dict(os.environ, TETRISBATCH_ENGINE=back_end):
        return Engine(rules, reader)


def forced(back_end, kernel, rules=STANDARD):
    """Return an engine with this one kernel, which gets every block."""
    engine = engine_on(back_end, rules)
    engine.dispatcher.load([kernel])
    for loaded in engine.dispatcher.kernels:
        loaded.recent_cost = loaded.least_cost = -1e9
    return engine


def games_in_lanes(engine):
    batch = engine.dispatcher.batch
    return batch.games_recorded if batch is not None else 0


scalar = partial(engine_on, "portable")
# This engine stays in the flat well, however deep a game digs.
flat_only = partial(scalar, most_debt=1 << 62)
# This one leaves the flat well almost at once, and keeps three pages of eight rows in memory.
spilling = partial(scalar, ceiling=3, page_bits=3, resident_pages=3)

WELLS = {"flat": flat_only, "flat-then-tall": scalar, "tall": spilling}
LANES = {f"{b}-{p}": partial(forced, b, p) for b in BACK_ENDS for p in KERNELS}
every_well = pytest.mark.parametrize("make", WELLS.values(), ids=WELLS)
every_kernel = pytest.mark.parametrize("make", LANES.values(), ids=LANES)
every_engine = pytest.mark.parametrize("make", (WELLS | LANES).values(), ids=WELLS | LANES)
every_back_end = pytest.mark.parametrize("back_end", BACK_ENDS)


def workload(kind, size, seed=1):
    return b"".join(generate(kind, size, seed))


def ended(text):
    """Return the text with an LF after its last line, as an engine must be given it."""
    return text if not text or text.endswith(b"\n") else text + b"\n"


def lines_of(text):
    """Return the lines of a text, as strings. Only an LF ends one."""
    return ended(text).decode("utf-8", "surrogateescape").split("\n")[:-1]


def play(engine, text, block_size=None):
    """Return every record, and every bad move with its row counted from the start."""
    text = ended(text)
    size = block_size or len(text) or 1
    engine.bad_moves_kept = len(text)
    rows, bad_moves = [], []
    for start in range(0, len(text), size):
        records = engine.play(text[start : start + size])
        bad_moves += [bad._replace(row=len(rows) + bad.row) for bad in records.bad_moves]
        rows += records
    return rows, bad_moves


def assert_agrees_with_board(engine, text, rules=STANDARD, block_size=None):
    expected, errors = [], []
    for row, line in enumerate(lines_of(text)):
        board = Board(rules)
        try:
            moves = list(parse_line(line, rules))
            cleared = sum(board.drop(*move) for move in moves)
            expected.append((board.height, cleared, len(moves), plain_peak(line, rules)))
        except InputError as error:
            expected.append(BAD)
            errors.append((row, error.column, error.cause))
    rows, bad_moves = play(engine, text, block_size)
    assert rows == expected
    assert [(bad.row, bad.column, bad.explained(rules).cause) for bad in bad_moves] == errors


def tidy_game(seed, length, rules=STANDARD, care=8):
    """Take the best of `care` random moves each time, so that rows clear and holes are dug out."""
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
    """Return random moves, each with a comma after it."""
    return "".join(rng.choices([f"{word}," for word, _ in spellings(rules)], k=count)).encode()


@st.composite
def digging_games(draw, longest):
    """Draw uniform moves, between patterns that leave wells, cover them and dig them out."""
    rng = random.Random(draw(st.integers(0, 10**6)))
    text = b""
    for _ in range(draw(st.integers(1, 12))):
        text += uniform_moves(STANDARD, rng.choice([0, 5, longest]), rng)
        text += f"{rng.choice(PATTERNS)},".encode() * rng.choice([1, 8, 20, longest // 3])
    return text
