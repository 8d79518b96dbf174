"""Each planted fault is caught by the kind that is named for it, and shrunk."""

import pytest

from tests.check.reports import failures_of, planted
from tests.commands import execute
from tests.show.transcripts import assert_transcripts_hold
from tetrisbatch import height
from tetrisbatch._check.tetris_cases import kinds


def moves(failure):
    return failure["input"].replace(",", " ").split()


def test_the_manual_is_true():
    assert_transcripts_hold("check.md")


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
    program = planted("tetris", fault)
    failures = failures_of(program)
    assert {kind, "games that clear many rows"} <= set(failures)
    assert not {"one piece", "tall stack", "no final newline"} & set(failures)
    for failure in failures.values():
        game = moves(failure)
        assert (failure["verdict"], failure["minimal"]) == ("wrong answer", True)
        assert len(game) <= 12
        assert f"{len(game)}. {game[-1]}" in failure["picture"]
        shorter = [",".join(game[:i] + game[i + 1 :]) for i in range(len(game))]
        answers = execute(*program, stdin=failure["input"] + "\n".join(shorter)).stdout.split()
        assert answers[0] == failure["output"].strip() != failure["expected"].strip()
        assert [*map(int, answers[1:])] == [*map(height, shorter)]


def test_a_ceiling_shrinks_to_the_stack_that_just_passes_it():
    failure = failures_of(planted("tetris", "ceiling"))["tall stack"]
    assert (moves(failure), failure["expected"]) == (["Q0"] * 51, "102\n")


def test_a_crash_shrinks_too():
    failures = failures_of(planted("tetris", "crashes-when-tall"), "--seed", 2)
    assert {"tall stack", "random games"} <= set(failures)
    for failure in failures.values():
        assert failure["verdict"] == "crash" and len(moves(failure)) <= 12
        assert "the well is full" in failure["stderr"]


def test_a_missing_reset_needs_two_lines():
    failure = failures_of(planted("tetris", "no-reset"))["reset between lines"]
    assert failure["input"].count("\n") == len(moves(failure)) == 2


@pytest.mark.parametrize(
    ("fault", "kind", "verdict"),
    [
        ("forgets-deep-rows", "deep well", "wrong answer"),
        ("loses-last-line", "no final newline", "missing output"),
    ],
)
def test_a_narrow_fault_fails_one_kind(fault, kind, verdict):
    failures = failures_of(planted("tetris", fault))
    assert {name: failure["verdict"] for name, failure in failures.items()} == {kind: verdict}


def test_a_long_line_is_trimmed_to_the_limit():
    failures = failures_of(planted("tetris", "silent-on-long-line"))
    failure = failures.pop("long line")
    assert (failure["verdict"], failure["minimal"], failures) == ("missing output", False, {})
    assert 65536 < len(failure["input"]) < 69_000


def test_the_seed_chooses_the_games():
    assert kinds(1) == kinds(1) != kinds(2)
