"""Stretches of one game join to its exact record, or not at all."""

import pickle
import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.commands import DATA
from tests.engine.driving import STANDARD, digging_games, play, scalar, uniform_moves, workload
from tetrisbatch import Rules
from tetrisbatch._engine.segment import WARM_UP, play_segment

RULES = [STANDARD, Rules(width=64), *map(Rules.load, sorted((DATA / "rules").glob("*.toml")))]


def stretches(text, cuts, rules=STANDARD, lead=WARM_UP):
    """Each cut moves on to the next comma."""
    places = sorted({0, *(text.index(b",", cut) for cut in cuts), len(text)})
    for start, stop in pairwise(places):
        before = text[text.index(b",", start - lead) if start > lead else 0 : start]
        blocks = (text[at : min(stop, at + 100_001)] for at in range(start, stop, 100_001))
        yield play_segment(rules, before, blocks)


def joined(parts, rng):
    """In any order of brackets."""
    parts = list(parts)
    while len(parts) > 1 and None not in parts:
        at = rng.randrange(len(parts) - 1)
        parts[at : at + 2] = [parts[at].then(parts[at + 1])]
    return None if None in parts else (parts[0].height, parts[0].cleared, parts[0].moves)


@pytest.mark.parametrize("rules", RULES)
def test_uniform_moves_always_join(rules):
    rng = random.Random(1)
    text = uniform_moves(rules, 300_000, rng)
    cuts = [1, 9, 500_000, 500_005, 500_010, *rng.sample(range(len(text)), 5)]
    assert [joined(stretches(text, cuts, rules), rng)] == play(scalar(rules), text)[0]


def test_a_stretch_is_small_however_long():
    stretch = play_segment(STANDARD, b"", [workload("tower", 30_000_000)[:-1]])
    assert stretch.moves == 10_000_001
    assert pickle.loads(pickle.dumps(stretch)) == stretch
    assert len(pickle.dumps(stretch)) < 20_000


def test_a_join_is_exact_or_refused():
    outcomes = set()

    @settings(max_examples=150)
    @given(digging_games(longest=300), st.randoms(), st.sampled_from([6, 60, 600, WARM_UP]))
    def check(text, rng, lead):
        cuts = rng.choices(range(len(text)), k=rng.randint(1, 6))
        record = joined(stretches(text, cuts, lead=lead), rng)
        assert record in (None, *play(scalar(), text)[0])
        outcomes.add(record is None)

    check()
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    "text", [b"Q0,Q9", b"Q0,X,Q0", b"Q0\nQ0", workload("floor", 900_000)[:-1]], ids=range(4)
)
def test_what_cannot_be_proved_gives_none(text):
    assert play_segment(STANDARD, b"", [text]) is None
    assert play_segment(STANDARD, b"", [b"Q0"]).height == 2
