"""Every engine plays as `Board` does."""

import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.driving import (
    PATTERNS,
    STANDARD,
    assert_agrees_with_board,
    engine_on,
    every_well,
    flat_only,
    play,
    scalar,
    spilling,
    tidy_game,
    workload,
)
from tests.engine.strategies import MOVES, any_rules
from tetrisbatch import InputError, Rules, height
from tetrisbatch._engine import borrowed, engine_name

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        ("Q0", 2),
        ("Q0,Q0", 4),
        ("Q0,Q2", 2),
        ("I0,I4,Q8", 1),
        ("T1,Z3,I4", 4),
        ("Q0,Q2,Q4,Q6,Q8", 0),
        ("Q0,I2,I6,I0,I6,I6,Q2,Q4", 3),
        ("", 0),
    ],
)
def test_known_games(game, expected):
    assert height(game) == expected


@every_well
def test_known_peaks(make):
    hill = "Q0,Q2,Q4,Q6," * 5 + "Q8," * 5
    peaks = {"I0,I4,Q8": 2, "": 0, "Q0,Q9": -1, hill: 10, "I0": 1, hill + "Q0," * 6: 12}
    rows, _ = play(make(), "\n".join(peaks).encode())
    assert [row.peak for row in rows] == list(peaks.values())


def test_the_tall_well_takes_over_the_peak():
    """A game that digs deep changes wells on its way down."""
    engine = scalar()
    engine.play(b"Q0,Q2,Q4,Q6," * 500 + b"Q8," * 100)
    assert engine.reader.tall is not None
    assert list(engine.play(b"\n")) == [(800, 200, 2100, 1000)]


@every_well
@given(st.lists(st.lists(st.sampled_from(MOVES), max_size=40), max_size=40))
def test_any_games(make, games):
    assert_agrees_with_board(make(), "".join(",".join(g) + "\n" for g in games).encode())


@every_well
@settings(max_examples=8)
@given(seeds, st.sampled_from([4, 12, 40]))
def test_games_that_clear_many_rows(make, seed, care):
    games = [tidy_game(seed + n, 20 + 3 * n, care=care) for n in range(24)]
    assert_agrees_with_board(make(), b"\n".join(games))


@every_well
@pytest.mark.parametrize("kind", ["random", "short", "played"])
def test_many_line_workloads(make, kind):
    assert_agrees_with_board(make(), workload(kind, 30_000))


@every_well
@pytest.mark.parametrize("kind", ["tower", "steady", "floor", "lid", "seesaw"])
def test_one_line_workloads(make, kind):
    assert_agrees_with_board(make(), workload(kind, 3000), block_size=100)


diggings = st.lists(st.tuples(st.sampled_from(PATTERNS), st.integers(1, 40)), max_size=10)


@settings(max_examples=60)
@given(diggings)
def test_digging_through_spilled_rows(repeats):
    game = ",".join(",".join([pattern] * times) for pattern, times in repeats)
    assert_agrees_with_board(spilling(), game.encode())


@pytest.mark.parametrize("seed", range(12))
def test_deep_digging_is_the_same_in_both_wells(seed):
    """These games are too long for `Board`, and use several levels of the tall well's summaries."""
    rng = random.Random(seed)
    patterns = [(rng.choice(PATTERNS) + ",") * rng.choice([1, 7, 300, 2000]) for _ in range(30)]
    flat, tall, either = flat_only(), spilling(), scalar()
    for pattern in ["Q0,Q0,", *patterns]:
        for engine in flat, tall, either:
            engine.play(pattern.encode())
        assert flat.snapshot(40) == tall.snapshot(40) == either.snapshot(40)
        assert flat.reader.tall is None
        assert tall.reader.tall is not None


def test_a_game_that_digs_deep_moves_to_the_tall_well():
    flat, either = flat_only(), scalar()
    for engine in flat, either:
        engine.play(b"Q0,Q2,Q4,Q6," * 500 + b"Q8," * 100)
    assert either.snapshot(1000) == flat.snapshot(1000) == (800, 200, [0b11111111] * 800)
    assert flat.reader.tall is None
    assert either.reader.tall is not None


def test_wells_of_every_page_size_agree():
    for seed in range(60):
        rng = random.Random(seed)
        samples = [workload("played", 300, seed), workload("tower", 900, seed)]
        samples += [(pattern + "\n").encode() * rng.choice([1, 2, 30]) for pattern in PATTERNS]
        game = b"".join(rng.choices(samples, k=40)).replace(b"\n", b",")
        flat = flat_only()
        tall = engine_on(engine_name(), ceiling=1, page_bits=3 + seed % 6, resident_pages=2)
        flat.play(game)
        tall.play(game)
        assert tall.snapshot(10**6) == flat.snapshot(10**6)
        assert flat.reader.tall is None
        assert tall.reader.tall is not None


def test_a_game_digs_all_the_way_back_down():
    assert height("Q0,Q2,Q4,Q6," * 1_500_000 + "Q8," * 1_499_999) == 2


def test_a_snapshot_shows_the_unfinished_game():
    for engine in scalar(), spilling():
        engine.play(b"I0,I4,Q8,L0,Q0")
        assert engine.snapshot(4) == (5, 1, [0b11, 0b11, 0b1, 0b1])


def test_spilled_rows_leave_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    engine = spilling()
    before = len(os.listdir("/dev/fd"))
    engine.play(b"Q0," * 100)
    assert len(os.listdir("/dev/fd")) > before and not os.listdir(tmp_path)
    engine.play(b"\n")
    assert len(os.listdir("/dev/fd")) == before


@pytest.mark.parametrize("unfinished", [b"Q0,", b"Q", b"X,", b"Q0," * 200])
def test_a_reset_forgets_the_unfinished_line(unfinished):
    engine = spilling()
    engine.play(unfinished)
    engine.reset()
    rows, bad_moves = play(engine, b"I0,X\nI0\n")
    assert (rows, bad_moves) == ([(-1, -1, -1, -1), (1, 0, 1, 1)], [(0, 4, b"X", None)])


def test_borrowed_engines_are_as_new_and_kept_by_their_rules():
    with borrowed(STANDARD) as first, borrowed(Rules(width=4)) as narrow:
        first.play(b"Q0,X")
        first.bad_moves_kept = 0
    with borrowed(Rules(width=4)) as again:
        assert again is narrow
    with borrowed(STANDARD) as again, borrowed(STANDARD) as another:
        assert again is first is not another
        assert again.bad_moves_kept == 5
        assert list(again.play(memoryview(b"I0\n"))) == [(1, 0, 1, 1)]
    for width in range(11, 20):
        with borrowed(Rules(width=width)):
            pass
    with borrowed(Rules(width=4)) as again:
        assert again is not narrow


@every_well
@settings(max_examples=60)
@given(any_rules(), seeds)
def test_any_rules(make, rules, seed):
    games = [tidy_game(seed, 60, rules, care) for care in (1, 6)]
    assert_agrees_with_board(make(rules), b"\n".join(games), rules)


@every_well
def test_the_widest_well_clears(make):
    rules = Rules(width=64, pieces={"O": ["########", "#......#", "########"]})
    game = ",".join(f"O{column}" for column in range(0, 64, 8))
    rows, _ = play(make(rules), f"{game}\n{game},{game},Q62".encode())
    assert rows == [(1, 2, 8, 3), (4, 4, 17, 4)]


def test_height_takes_one_line():
    assert height("Q0\r\n") == 2
    with pytest.raises(InputError, match="several lines"):
        height("Q0\nQ0")
    with pytest.raises(
        InputError, match=r"^1:4: Q9 sticks out of the well: Q fits columns 0 to 8$"
    ):
        height("Q0,Q9")
    assert height("Q0") == 2
