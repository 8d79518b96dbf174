"""Each planted fault is caught by the kind that is named for it, and shrunk."""

import pytest

from tests.tools.check import planted_tetris
from tests.tools.check.reports import Called, failures_found_by, failures_of, planted
from tetrisbatch import height
from tetrisbatch._tools.check.tetris import TetrisExaminer
from tetrisbatch._tools.check.tetris_cases import kinds


def failures_with(fault, seed=1):
    return failures_found_by(TetrisExaminer(Called(planted_tetris.answer, fault)), seed)


def moves(failure):
    return failure["input"].replace(",", " ").split()


def test_a_right_program_passes():
    assert not failures_of(planted("tetris", "none"), "--seed", 7)


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("cells-fall", "rows above a clear"),
        ("s-z-swapped", "piece shapes"),
        ("upside-down", "piece shapes"),
        ("one-of-two-rows", "several full rows"),
        ("slips-under", "overhangs"),
        ("one-for-empty", "empty well"),
    ],
)
def test_a_wrong_rule_shrinks_to_a_short_minimal_game(fault, kind):
    failures = failures_with(fault)
    assert {kind, "games that clear many rows"} <= set(failures)
    assert not {"one piece", "tall stack", "no final newline"} & set(failures)
    for failure in failures.values():
        game = moves(failure)
        assert (failure["verdict"], failure["minimal"]) == ("wrong answer", True)
        assert len(game) <= 12
        assert f"{len(game)}. {game[-1]}" in failure["picture"]
        shorter = [",".join(game[:i] + game[i + 1 :]) for i in range(len(game))]
        answer, *others = planted_tetris.answer(fault, failure["input"] + "\n".join(shorter))
        assert f"{answer}\n" == failure["output"] != failure["expected"]
        assert others == [*map(height, shorter)]


def test_a_ceiling_shrinks_to_the_stack_that_just_passes_it():
    failure = failures_with("ceiling")["tall stack"]
    assert (moves(failure), failure["expected"]) == (["Q0"] * 51, "102\n")


def test_a_crash_shrinks_too():
    failures = failures_with("crashes-when-tall", seed=2)
    assert {"tall stack", "random games"} <= set(failures)
    for failure in failures.values():
        assert failure["verdict"] == "crash" and len(moves(failure)) <= 12
        assert "the well is full" in failure["stderr"]


def test_a_missing_reset_needs_two_lines():
    failure = failures_with("no-reset")["reset between lines"]
    assert failure["input"].count("\n") == len(moves(failure)) == 2


@pytest.mark.parametrize(
    ("fault", "kind", "verdict"),
    [
        ("forgets-deep-rows", "deep well", "wrong answer"),
        ("loses-last-line", "no final newline", "missing output"),
    ],
)
def test_a_narrow_fault_fails_one_kind(fault, kind, verdict):
    failures = failures_with(fault)
    assert {name: failure["verdict"] for name, failure in failures.items()} == {kind: verdict}


def test_a_long_line_is_trimmed_to_the_limit():
    def answer(longest, text):
        return [height(line) for line in text.splitlines(keepends=True) if len(line) <= longest]

    failures = failures_found_by(TetrisExaminer(Called(answer, 65536)))
    failure = failures.pop("long line")
    assert (failure["verdict"], failure["minimal"], failures) == ("missing output", False, {})
    assert 65536 < len(failure["input"]) < 69_000


def test_the_seed_chooses_the_games():
    assert kinds(1) == kinds(1) != kinds(2)
