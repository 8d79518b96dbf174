"""Each scanner and kernel, on each back end, does what its twin does, after every move."""

import random
from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.driving import (
    STANDARD,
    every_back_end,
    forced,
    tidy_game,
    uniform_moves,
    workload,
)
from tests.engine.strategies import FRAGMENTS, any_rules, drawings
from tetrisbatch import Rules
from tetrisbatch._engine.lanes.twins.scanner import NO_MOVE, scan
from tetrisbatch._engine.lanes.twins.skyline import Skyline
from tetrisbatch._engine.lanes.twins.window import Window
from tetrisbatch._rules.moves import spellings
from tetrisbatch._rules.rules import legal_moves

TWINS = {
    "skyline": Skyline,
    "broad": Skyline,
    "window": partial(Window, size=16),
    "deep_window": partial(Window, size=32),
}
small_rules = st.builds(
    Rules,
    pieces=st.dictionaries(st.sampled_from("AOPZ"), drawings(4, 3), min_size=1),
    standard=st.just(False),
)


def lanes_after(engine, text):
    """Play the text, between margins that the reader takes. Return each lane's steps."""
    engine.reset()
    engine.play(b"\n\n" + text + b"?".ljust(63) + b"\n")
    batch = engine.dispatcher.batch
    return [list(batch.trace(lane)) for lane in range(batch.layout["lanes"])]


def compare_with_twin(engine, kernel, rules, text):
    """Return how many steps ended in a height, and how many in a game that was given up."""
    shapes, numbers = dict(legal_moves(rules)), engine.reader.table.by_word
    moves = {numbers[word.encode()]: (shapes[move], move[1]) for word, move in spellings(rules)}
    outcomes = Counter()
    lanes = lanes_after(engine, text)
    too_tall = engine.dispatcher.batch.layout["gave_up_from"]
    for steps in lanes:
        twin = TWINS[kernel](rules.width)
        for number, ends_line, height, cleared in steps:
            if number != NO_MOVE:
                twin.drop(*moves[number])
            if twin.has_given_up or twin.height >= too_tall:
                assert height is None
                outcomes["given up"] += 1
            else:
                assert (height, cleared) == (twin.height, getattr(twin, "cleared", 0))
                outcomes["followed"] += 1
            if ends_line:
                twin = TWINS[kernel](rules.width)
    return outcomes


def mixed_games(rules, seed, count):
    rng = random.Random(seed)
    games = [uniform_moves(rules, rng.randint(1, 90), rng)[:-1] for _ in range(count)]
    games += [tidy_game(seed, 60, rules, care) for care in (2, 4, 12)]
    rng.shuffle(games)
    return b"".join(game + rng.choice([b"\n", b"\n", b",\n", b"\n\n"]) for game in games)


@every_back_end
@pytest.mark.parametrize("kernel", TWINS)
def test_a_kernel_follows_the_standard_game(back_end, kernel):
    towers = b"Q0," * 130 + b"T4\n" + workload("tower", 900)
    text = mixed_games(STANDARD, 1, 200) + towers + workload("played", 6000) + towers
    outcomes = compare_with_twin(forced(back_end, kernel), kernel, STANDARD, text)
    assert outcomes["followed"] > 3000
    assert outcomes["given up"] > 0


@every_back_end
@pytest.mark.parametrize("kernel", TWINS)
def test_a_kernel_follows_any_rules_that_it_accepts(back_end, kernel):
    outcomes = Counter()

    @settings(max_examples=15)
    @given(any_rules() if kernel == "broad" else small_rules, st.integers(0, 999))
    def check(rules, seed):
        engine = forced(back_end, kernel, rules)
        if engine.dispatcher.kernels:
            outcomes.update(compare_with_twin(engine, kernel, rules, mixed_games(rules, seed, 40)))

    check()
    assert outcomes["followed"] > 1000


@every_back_end
@pytest.mark.parametrize("rules", [Rules(), Rules(width=12, rotation=True)], ids=["pair", "word"])
def test_a_scanner_gives_the_codes_of_its_twin(back_end, rules):
    engine = forced(back_end, "broad", rules)
    numbers = {word.upper(): number for word, number in engine.reader.table.by_word.items()}
    clean = mixed_games(rules, 1, 12).replace(b",\n", b"\n").replace(b"\n\n", b"\n")
    outcomes = Counter()

    @settings(max_examples=150)
    @given(
        st.lists(st.tuples(st.integers(3, len(clean) - 3), st.sampled_from(FRAGMENTS)), max_size=2)
    )
    def check(blemishes):
        text = clean
        for at, blemish in blemishes:
            text = text[:at] + blemish + text[at:]
        games_before = engine.dispatcher.batch.games_recorded
        lanes = lanes_after(engine, text)
        expected = scan(text, numbers)
        if expected is None:
            assert engine.dispatcher.batch.games_recorded == games_before
        else:
            assert [step[:2] for steps in lanes for step in steps] == expected
        outcomes["refused" if expected is None else "scanned"] += 1

    check()
    assert outcomes["refused"] and outcomes["scanned"]


def test_a_skyline_gives_up_no_later_than_the_first_clear():
    """A window that is too large to slide plays the true game."""
    moves = [(shape, move[1]) for move, shape in legal_moves(STANDARD)]
    rng, clears = random.Random(1), 0
    for _ in range(1500):
        skyline, truth = Skyline(10), Window(10, size=1000)
        while not skyline.has_given_up and skyline.height < 25:
            move = rng.choice(moves)
            skyline.drop(*move)
            truth.drop(*move)
            assert skyline.has_given_up or (truth.height, truth.cleared) == (skyline.height, 0)
        clears += truth.cleared
    assert clears > 10
