"""`--max-height`."""

import pytest

from tests.tools.check import planted_tetris
from tests.tools.check.reports import Called, failures_found_by, planted, report_on
from tetrisbatch._tools.check.tetris import TetrisExaminer
from tetrisbatch._tools.check.tetris_cases import kinds


def peak(cases):
    """The greatest height of any of their games, before full rows are cleared."""
    most = 0
    for game in set("\n".join(cases).split()):
        rows = []
        for move in game.split(","):
            piece = [cells << int(move[1]) for cells in planted_tetris.PIECES[move[0]]]
            most = max(most, planted_tetris.landing("none", rows, piece) + len(piece))
            rows = planted_tetris.play("none", rows, move)
    return most


def test_a_well_of_100_rows_keeps_a_promise_of_100_and_no_more():
    report = report_on(planted("tetris", "ceiling"), "--max-height", 100)
    assert (report["passed"], report["max_height"], len(report["kinds"])) == (True, 100, 14)
    failures = failures_found_by(TetrisExaminer(Called(planted_tetris.answer, "ceiling"), 101))
    assert failures["tall stack"]["expected"] == "101\n"


@pytest.mark.parametrize(("fault", "limit"), [("cells-fall", 5), ("one-for-empty", 8)])
def test_shrinking_stays_below_the_limit(fault, limit):
    program = Called(planted_tetris.answer, fault)
    assert "games that clear many rows" in failures_found_by(TetrisExaminer(program, limit))
    assert peak(program.cases) == limit


@pytest.mark.parametrize("limit", [2, 21])
def test_workloads_stay_below_the_limit_and_keep_their_size(limit):
    examiner = TetrisExaminer(None, limit)
    cases = [examiner.workload(name, 40_000, 1) for name in examiner.workloads]
    assert len(cases) == 3 and all(40_000 - 20 < len(case) < 41_000 for case in cases)
    assert peak(cases) == limit


def test_a_kind_with_no_game_left_is_not_said_to_pass():
    assert set(kinds(1)) - set(kinds(1, 2)) == {"overhangs", "rows above a clear", "deep well"}
