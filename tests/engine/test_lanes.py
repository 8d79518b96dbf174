"""Each kernel, on each back end, gives what the wells give. The wells are held to `Board`."""

import platform
import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.commands import DATA
from tests.engine.driving import (
    BACK_ENDS,
    assert_agrees_with_board,
    digging_games,
    engine_on,
    every_back_end,
    every_kernel,
    flat_only,
    forced,
    games_in_lanes,
    play,
    scalar,
    tidy_game,
    uniform_moves,
    workload,
)
from tests.engine.strategies import FRAGMENTS, MOVES, any_rules, drawings
from tests.plain import plain_peak
from tetrisbatch import InputError, Rules
from tetrisbatch._engine import borrowed, engine_name
from tetrisbatch._rules.moves import spellings


def assert_lanes_agree(engine, text, block_size=None, rules=None):
    before = games_in_lanes(engine)
    assert play(engine, text, block_size) == play(scalar(rules or Rules()), text)
    assert games_in_lanes(engine) > before


@cache
def tidy_games(care):
    return [tidy_game(seed, 10 + seed, care=care) for seed in range(40)]


def test_the_best_back_end_is_the_default(monkeypatch):
    monkeypatch.delenv("TETRISBATCH_ENGINE", raising=False)
    assert engine_name() == [*BACK_ENDS, "portable"][0]
    assert BACK_ENDS or platform.machine() not in ("x86_64", "aarch64", "arm64")


@every_back_end
def test_each_back_end_is_built_with_its_own_vectors(back_end):
    size = {"avx512vbmi": 64, "avx512": 32, "avx2": 32, "sse4": 16, "neon": 16}[back_end]
    for name, lanes in ("skyline", size), ("window", size // 2), ("deep_window", size // 4):
        (kernel,) = forced(back_end, name).dispatcher.kernels
        assert kernel.layout["lanes"] == lanes


def test_an_unknown_back_end_is_refused():
    with pytest.raises(InputError, match=r"TETRISBATCH_ENGINE is 'mmx'.* choose from .*portable"):
        engine_on("mmx")


@every_kernel
@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(MOVES), max_size=40), min_size=1, max_size=10))
def test_any_games(make, games):
    text = "".join(",".join(game) + "\nQ0\n" for game in games).encode()
    assert_lanes_agree(make(), text * 400)


@every_kernel
@pytest.mark.parametrize("care", [1, 2, 3, 6])
def test_thousands_of_games(make, care):
    rng = random.Random(care)
    parts = tidy_games(4 * care) + (workload("short", 3000) + workload("played", 9000)).split()
    games = (b",".join(rng.choices(parts, k=rng.randint(1, care))) for _ in range(8000))
    assert_lanes_agree(make(), b"\n".join(games))


@every_back_end
def test_the_window_keeps_the_peak_as_it_slides(back_end):
    """Each game has a hill that is dug out again, on a stack of any height, and may go on."""
    games = [
        "I0,I4,I6," * base + "Q0,Q2,Q4,Q6," * hill + "Q8," * hill + "I0," * more
        for base in (0, 1, 5, 6, 7, 30, 127, 128)
        for hill in (1, 3)
        for more in (0, 1, 9)
    ]
    engine = forced(back_end, "window")
    assert_agrees_with_board(engine, "\n".join(games * 4).encode())
    assert games_in_lanes(engine) > 2 * len(games)


@every_back_end
def test_a_guided_game_has_its_peak_before_its_end(back_end):
    """Random moves, which are skipped, are followed by a hill that is partly dug out."""
    rng = random.Random(1)
    hill = b"Q0,Q2,Q4,Q6," * 20 + b"Q8," * 20
    games = [uniform_moves(Rules(), 400, rng) + hill for _ in range(40)]
    engine = forced(back_end, "skyline")
    rows, _ = play(engine, b"\n".join(games))
    assert [row.peak for row in rows] == [plain_peak(game.decode()) for game in games]
    assert any(row.peak > row.height for row in rows)
    assert engine.dispatcher.moves_skipped


@pytest.mark.parametrize("kind", ["short", "played"])
def test_a_borrowed_engine_gives_peaks_again_after_a_job_without(kind):
    text = workload(kind, 1_000_000)
    expected, _ = play(scalar(), text)
    with borrowed(Rules(), needs_peak=False) as engine:
        rows, _ = play(engine, text)
    assert [row[:3] for row in rows] == [row[:3] for row in expected]
    with borrowed(Rules()) as again:
        assert again is engine
        before = games_in_lanes(again)
        assert play(again, text)[0] == expected
        assert games_in_lanes(again) > before or engine_name() == "portable"


@every_kernel
def test_lanes_at_their_limits(make):
    piles = "Q0,Q2,Q6,Q8,"
    games = [piles * n + "I0,I4,L8,L8,L8,L8" for n in range(20)]  # a clear as the window fills
    games += ["I0,I3," * n + "L0" for n in range(122, 132)]  # a height that outgrows a byte
    games += ["I0,I4," * n + "Q8" for n in range(36)]  # a clear below the window
    games += ["Q0," * n + "I2,I6" for n in range(95, 130)]  # a stack that cannot sink
    assert_lanes_agree(make(), "\n".join(games * 40).encode())


@every_back_end
@pytest.mark.parametrize("rules", [Rules(), Rules(width=12, rotation=True)], ids=["short", "word"])
def test_a_scanner_misses_no_blemish(back_end, rules):
    rng = random.Random(1)
    good = b"\n".join(uniform_moves(rules, 1 + n % 5, rng)[:-1] for n in range(200))
    engine, well = engine_on(back_end, rules), scalar(rules)
    for blemish in FRAGMENTS * 4 + [bytes([byte]) for byte in range(256)] * 2:
        at = rng.randrange(len(good))
        text = good[:at] + blemish + good[at + rng.randrange(3) :]
        assert play(engine, text) == play(well, text)
    assert games_in_lanes(engine) > 5000


@every_back_end
@pytest.mark.parametrize("kind", ["random", "short", "played"])
@pytest.mark.parametrize("spelling", [(b",", b","), (b"\n", b",\n"), (b",", b"; "), (b"Q", b"q")])
def test_lanes_take_most_lines(back_end, kind, spelling):
    text = workload(kind, 1_000_000).replace(*spelling)
    engine = engine_on(back_end)
    assert_lanes_agree(engine, text)
    assert games_in_lanes(engine) > 0.5 * text.count(b"\n")


@every_kernel
def test_lanes_hand_over_what_they_cannot_take(make):
    rng = random.Random(1)
    lines = workload("played", 2_000_000).splitlines() + workload("short", 100_000).splitlines()
    lines += [workload("tower", size, size)[:-1] for size in [3000] * 100 + [300_000]]
    lines += [b"Q0," * 600, workload("lid", 9000)[:-1], b"Q9", b"Q0\xc2\xa0Q0", b"", b",,"] * 3
    rng.shuffle(lines)
    text = b"".join(line + rng.choice([b"\n", b",\n", b" \n"]) for line in lines)
    assert_lanes_agree(make(), text, 20_011)


@every_kernel
def test_a_kernel_is_exact_on_all_pieces_that_it_accepts(make):
    played = []

    @settings(max_examples=60)
    @given(st.dictionaries(st.sampled_from("AOPZ"), drawings(4, 3), min_size=1))
    def check(pieces):
        rules = Rules(pieces=pieces, standard=False)
        words, rng = [word.encode() for word, _ in spellings(rules)], random.Random(1)
        text = b"\n".join(b",".join(rng.choices(words, k=n % 50)) for n in range(500))
        engine = make(rules)
        assert play(engine, text) == play(scalar(rules), text)
        played.append(games_in_lanes(engine) > 0)

    check()
    assert True in played


@every_back_end
@pytest.mark.parametrize("moves", [1000, 30_000, 600_000])
def test_long_games_are_mostly_skipped(back_end, moves):
    """The longest outgrows the flat well, which must then fill in every row."""
    lines = (workload("tower", 3 * moves, seed) for seed in range(600_000 // moves))
    text, engine = b"".join(lines), engine_on(back_end)
    assert play(engine, text) == play(scalar(), text)
    assert engine.dispatcher.moves_skipped > 200_000


@every_back_end
def test_skips_leave_every_row_right(back_end):
    engine, well = forced(back_end, "skyline"), flat_only()

    @settings(max_examples=40)
    @given(st.lists(digging_games(longest=3000), min_size=1, max_size=4), st.sampled_from([0, 30]))
    def check(blocks, shown):
        for block in blocks:
            assert len(engine.play(block)) == len(well.play(block)) == 0
            assert engine.snapshot(shown) == well.snapshot(shown)
        assert engine.snapshot(10**6) == well.snapshot(10**6)
        assert list(engine.play(b"\n")) == list(well.play(b"\n"))

    check()
    assert engine.dispatcher.moves_skipped > 100_000


@every_back_end
def test_a_game_digs_into_rows_that_were_skipped(back_end):
    """A lid covers a deep well. Its row fills only much later, and then the well is dug out."""
    rng = random.Random(1)
    well = b"I0,I4,I2," + b"I0,I4," * 60
    dig = b"I6," + b"Q6," * 40 + b"I0,Q4," + b"Q8," * 25
    games = (uniform_moves(Rules(), 200, rng) + well + dig for _ in range(300))
    text, engine = b"".join(games), forced(back_end, "skyline")
    assert play(engine, text) == play(scalar(), text)
    assert engine.dispatcher.moves_skipped


@every_back_end
def test_the_guide_sees_a_row_fill_where_the_lane_outgrew_its_bytes(back_end):
    """The lane starts late, and its T lands at 254. Later it agrees with the game, which clears."""
    runs = [("Q8", 1), ("T0", 128), ("Q6", 34), ("I6", 4), ("Q6", 91), ("T3", 127), ("I6", 1)]
    runs += [("Q8", 15), ("I0", 1), ("Q4", 1), ("Q8", 80_000)]
    rest = "".join(f"{move}," * times for move, times in runs).encode() + b"\n"
    engine = forced(back_end, "skyline")
    engine.play(b"T3,Q6,")
    assert [record[:2] for record in engine.play(rest)] == [(160_283, 4)]


@every_back_end
def test_the_guide_is_exact_after_piles_that_outgrow_a_byte(back_end):
    engine, well, rng = forced(back_end, "skyline"), flat_only(), random.Random(1)
    for _ in range(30):
        piles = (rng.choice(MOVES).encode() + b"," for _ in range(400))
        parts = (pile * rng.choice([1, 9, 90, 128]) for pile in piles)
        text = b"".join(
            part + uniform_moves(Rules(), rng.choice([0, 3, 99]), rng) for part in parts
        )
        assert play(engine, text) == play(well, text)
    assert engine.dispatcher.moves_skipped > 10_000


@every_kernel
def test_a_bad_move_far_into_a_line_is_placed(make):
    for separator in b",", b", ", b",\xc2\xa0":
        line = workload("tower", 400_000)[:-1].replace(b",", separator, 50_000) + b",X"
        text = workload("short", 9000) + line + b"\n" + line[:2001] + b"Q" * 2000
        assert_lanes_agree(make(), text, 5000)


@every_back_end
def test_any_rules_on_the_broad_kernel(back_end):
    played = []

    @settings(max_examples=40)
    @given(any_rules(), st.integers(0, 999), st.sampled_from([b",", b"; "]))
    def check(rules, seed, separator):
        rng = random.Random(seed)
        games = [uniform_moves(rules, rng.randrange(n), rng)[:-1] for n in range(1, 200)]
        games += [tidy_game(1, 40, rules).upper()]
        text = rng.choice([b"\n", b" \n", b",\n"]).join(games * 2).replace(b",", separator)
        engine = forced(back_end, "broad", rules)
        assert play(engine, text) == play(scalar(rules), text)
        played.append(games_in_lanes(engine) > 0)

    check()
    assert sum(played) > 20


@every_back_end
@pytest.mark.parametrize("name", ["wide", "pentominoes"])
def test_lanes_take_most_lines_of_other_rules(back_end, name):
    rules, rng = Rules.load(DATA / "rules" / f"{name}.toml"), random.Random(1)
    text = b"\n".join(uniform_moves(rules, n % 100, rng)[:-1] for n in range(3000))
    engine = engine_on(back_end, rules)
    assert_lanes_agree(engine, text, rules=rules)
    assert games_in_lanes(engine) > 2700


@every_back_end
def test_the_deep_window_takes_most_games_that_clear_a_row(back_end):
    text, engine = workload("random", 2_000_000), engine_on(back_end)
    rows, _ = play(engine, text)
    assert rows == play(scalar(), text)[0]
    clearing_games = sum(row.cleared > 0 for row in rows)
    assert engine.dispatcher.retries.batch.games_recorded > clearing_games > 300


@every_back_end
def test_the_kernel_is_chosen_anew_when_the_games_change(back_end):
    engine = engine_on(back_end)
    for kind, lane_size in ("played", 2), ("random", 1), ("played", 2):
        text = workload(kind, 1 << 20)
        sizes = []
        for _ in range(5):
            play(engine, text)
            sizes.append(engine.dispatcher.batch.layout["lane_size"])
        assert sizes.count(lane_size) >= 4


@every_back_end
def test_an_added_piece_is_still_scanned_as_a_pair(back_end):
    rules, rng = Rules(pieces={"U": ["#.#", "###"]}), random.Random(1)
    text = b"\n".join(uniform_moves(rules, n % 100, rng)[:-1] for n in range(3000))
    engine = engine_on(back_end, rules)
    assert_lanes_agree(engine, text, rules=rules)
    assert type(engine.dispatcher.scanner).__name__ == "PairScanner"


@every_back_end
def test_a_block_that_failed_leaves_no_games_for_the_next_input(back_end, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))
    engine = engine_on(back_end, ceiling=300, page_bits=3, resident_pages=3)
    with pytest.raises(OSError, match="cannot keep"):
        engine.play(b"I0,I4,Q8\n" * 3000 + b"Q0," * 3000 + b"\n" + b"Q0\n" * 100)
    engine.reset()
    assert {record.height for record in engine.play(b"Q0\n" * 4000)} == {2}
