"""The segments of one game join to its exact record, or not at all."""

import pickle
import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.commands import DATA
from tests.engine.driving import STANDARD, digging_games, play, scalar, uniform_moves, workload
from tests.plain import plain_peak
from tetrisbatch import Rules
from tetrisbatch._engine.segment import NO_MOVES, WARM_UP, play_segment

RULES = [STANDARD, Rules(width=64), *map(Rules.load, sorted((DATA / "rules").glob("*.toml")))]


def segments(text, cuts, rules=STANDARD, warm_up_size=WARM_UP):
    """Play the segments between the cuts. Each cut moves on to the next comma."""
    places = sorted({0, *(text.index(b",", cut) for cut in cuts), len(text)})
    for start, stop in pairwise(places):
        warm_up_start = text.index(b",", start - warm_up_size) if start > warm_up_size else 0
        blocks = (text[at : min(stop, at + 100_001)] for at in range(start, stop, 100_001))
        yield play_segment(rules, text[warm_up_start:start], blocks)


def joined_record(played, rng):
    """Join neighbours in a random order, and return the record or None."""
    played = list(played)
    while len(played) > 1 and None not in played:
        at = rng.randrange(len(played) - 1)
        played[at : at + 2] = [played[at].join(played[at + 1])]
    return None if None in played else played[0].record


def drawn(rows):
    """Draw rows of four columns, the highest first."""
    return [f"{mask:04b}"[::-1].replace("0", ".").replace("1", "#") for mask in rows[-8::-8]]


def test_the_example_in_the_module():
    rules = Rules(width=4)
    start = play_segment(rules, b"", [b"Q0,T0,T1"])
    good_guess = play_segment(rules, b"T0,T1", [b"Q2"])
    bad_guess = play_segment(rules, b"T1", [b"Q2"])
    assert drawn(start.after) == [".###", "..#.", "###.", ".#..", "##..", "##..", "####"]
    assert drawn(good_guess.before) == [".###", "..#.", "###."]
    assert drawn(bad_guess.before) == [".###", "..#.", "####"]
    assert start.join(good_guess).record == (8, 0, 4, 8)
    assert start.join(bad_guess) is None


@pytest.mark.parametrize("seed", range(8))
def test_the_peak_may_lie_in_any_segment(seed):
    """The game rises, is dug out, and rises again. Each warm-up has a peak of its own."""
    rng = random.Random(seed)
    hills = [b"Q0,Q2,Q4,Q6," * n + b"Q8," * n for n in rng.sample(range(1, 20), 5)]
    text = b"".join(hills) + b"I0,"
    cuts = rng.sample(range(len(text)), 12)
    record = joined_record(segments(text, cuts), rng)
    assert record.peak == plain_peak(text.decode()) > record.height


def test_forgotten_rows_count_once_in_the_peak():
    """The flat well fills up, and is cut down to its top rows, after a clear."""
    text = b"I0,I4,Q8," + workload("tower", 3_000_000)[:-1] + b","
    assert [play_segment(STANDARD, b"", [text]).record] == play(scalar(), text)[0]


def test_no_moves_change_nothing():
    segment = play_segment(STANDARD, b"Q0", [b"I0,I4,Q8"])
    assert NO_MOVES.join(segment) == segment == segment.join(NO_MOVES)
    assert NO_MOVES.record == (0, 0, 0, 0)


@pytest.mark.parametrize("rules", RULES)
def test_uniform_moves_always_join(rules):
    rng = random.Random(1)
    text = uniform_moves(rules, 300_000, rng)
    cuts = [1, 9, 500_000, 500_005, 500_010, *rng.sample(range(len(text)), 5)]
    assert [joined_record(segments(text, cuts, rules), rng)] == play(scalar(rules), text)[0]


@pytest.mark.parametrize("tallness", range(1, 9))
def test_the_steepest_game_never_fills_the_well(tallness):
    rules = Rules(width=3, pieces={"A": ["##"] * tallness, "B": [".#", "##"]}, standard=False)
    rng = random.Random(tallness)
    blocks = [b"A1," * rng.choice([1, 300, 20_000, 100_000]) for _ in range(40)]
    moves = sum(map(len, blocks)) // 3
    # Nothing covers column 0, so once the lower rows are forgotten the false floor is relied on.
    assert play_segment(rules, b"", blocks) is None
    covering = [block.replace(b"A1,A1,", b"A0,A1,") for block in blocks]
    height = moves * tallness
    assert play_segment(rules, b"", covering).record == (height, 0, moves, height)


def test_a_played_segment_is_small_however_long():
    segment = play_segment(STANDARD, b"", [workload("tower", 30_000_000)[:-1]])
    assert segment.moves == 10_000_001
    assert pickle.loads(pickle.dumps(segment)) == segment
    assert len(pickle.dumps(segment)) < 20_000


def test_a_join_is_exact_or_refused():
    outcomes = set()

    @settings(max_examples=150)
    @given(digging_games(longest=300), st.randoms(), st.sampled_from([6, 60, 600, WARM_UP]))
    def check(text, rng, warm_up_size):
        cuts = rng.choices(range(len(text)), k=rng.randint(1, 6))
        record = joined_record(segments(text, cuts, warm_up_size=warm_up_size), rng)
        assert record in (None, *play(scalar(), text)[0])
        outcomes.add(record is None)

    check()
    assert outcomes == {True, False}


@pytest.mark.parametrize("text", [b"Q0,Q9", b"Q0,X,Q0", b"Q0\nQ0"])
def test_a_bad_move_or_a_line_end_gives_none(text):
    assert play_segment(STANDARD, b"", [text]) is None
    assert play_segment(STANDARD, text, [b"Q0"]) is None
    assert play_segment(STANDARD, b"", [b"Q0"]).record == (2, 0, 1, 2)


def test_a_game_that_digs_too_deep_gives_none():
    assert play_segment(STANDARD, b"", [workload("floor", 900_000)[:-1]]) is None


def test_rules_with_movements_give_none():
    assert play_segment(Rules(movements={"s": "slide"}), b"", [b"Q0"]) is None
