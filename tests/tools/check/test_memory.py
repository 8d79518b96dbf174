"""`--scale` fails a program whose memory grows with the number of lines."""

import json
import sys

import pytest

from tests.commands import script
from tests.tools.check.reports import planted
from tetrisbatch._tools.check.examination import Measurement, examine_memory
from tetrisbatch._tools.check.grading import Grader
from tetrisbatch._tools.check.memory import Growth, is_steady
from tetrisbatch._tools.check.program import Program
from tetrisbatch._tools.check.tetris import TetrisExaminer

MB = 10**6


def growth_of(command, size_reached=MB, timeout=3):
    table = [Measurement("random", size_reached, "bytes", 1, 12 * MB, None)]
    return examine_memory(Program(list(map(str, command)), timeout), table)


@pytest.mark.parametrize("habit", ["reads-all", "reads-lines"])
def test_reading_everything_first_is_found_however_slow_the_play(habit):
    assert growth_of([*planted("memory", habit), 1], 10_000, timeout=60) == Growth.AT_ONCE


def test_a_program_behind_a_script_is_watched_too():
    command = ["sh", "-c", 'cat "$0" | "$@"', "{input}", *planted("memory", "reads-all")]
    assert growth_of(command, timeout=60) == Growth.AT_ONCE


def test_keeping_every_line_is_found():
    assert growth_of(planted("memory", "keeps-lines")) == Growth.STEADY


def test_keeping_every_answer_is_found():
    # Which sign shows first depends on the speed of the machine.
    assert growth_of(planted("memory", "answers-last")) in (Growth.AT_ONCE, Growth.STEADY)


@pytest.mark.parametrize("habit", ["streams", "warms-up", "maps"])
def test_streaming_passes(habit):
    if habit == "maps" and sys.platform != "linux":
        pytest.skip("only Linux tells a mapped file from other memory")
    assert growth_of(planted("memory", habit)) is None


def test_a_heap_that_is_slow_to_warm_up_passes():
    assert growth_of([*planted("memory", "warms-up"), 0.00001], size_reached=100_000) is None


@pytest.mark.parametrize(
    ("megabytes", "expected"),
    [
        (range(60), True),
        ([0] * 5 + [*range(100, 155)], True),  # It starts up, and then grows.
        ([*range(40)] + [40] * 20, False),  # It levels off.
        ([*range(30), *range(200, 230)], False),  # Its heap is enlarged once.
        ([reading / 100 for reading in range(60)], False),  # It hardly moves.
        ([reading // 2 for reading in range(60)], False),  # It rests between rises.
        (range(5), False),  # It ends too soon to tell.
    ],
)
def test_only_an_even_rise_to_the_end_is_steady(megabytes, expected):
    assert is_steady([int(reading * MB) for reading in megabytes]) == expected


@pytest.fixture
def check(monkeypatch, capsys):
    """Runs `check --scale` on the smallest size, and returns its verdict and its report."""
    monkeypatch.setattr(TetrisExaminer, "sizes", (1000,))

    def check(command, as_json=False, each=False):
        grader, words = Grader("tetris", 1, 60, 10, True, as_json), list(map(str, command))
        passed = grader.check_each([("it", words)]) if each else grader.check_one(words)
        return passed, capsys.readouterr().out

    return check


def test_the_report_says_so(check):
    passed, text = check(planted("tetris", "none"))  # It reads all its input at once.
    assert not passed
    assert f"FAIL  bounded memory: {Growth.AT_ONCE}\n" in text
    assert "every kind passed; its memory grows with the number of lines" in text


def test_a_comparison_says_so(check):
    passed, text = check(planted("tetris", "none"), each=True)
    assert not passed
    assert "FAIL  bounded memory" in text
    assert "0 of 1 program passed; the memory of program 1 grows" in text


def test_json_says_so(check):
    _, text = check(planted("tetris", "none"), as_json=True)
    report = json.loads(text)
    assert (report["passed"], report["memory_growth"]) == (False, Growth.AT_ONCE)


def test_our_own_program_passes(check):
    passed, text = check([script("tetris")])
    assert passed, text
