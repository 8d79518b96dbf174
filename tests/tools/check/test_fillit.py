"""`check --game fillit`."""

import pytest

from tests.tools.check import planted_fillit
from tests.tools.check.reports import Called, failures_found_by, failures_of, planted, report_on
from tetrisbatch._tools.check.fillit import FillitExaminer
from tetrisbatch._tools.check.fillit_cases import BAR, SQUARE, kinds, puzzle
from tetrisbatch._tools.check.program import Program


def failures_with(fault):
    examiner = FillitExaminer(Program([], 10))
    examiner.program = Called(planted_fillit.answer, fault)
    return failures_found_by(examiner)


def test_a_right_program_passes():
    assert not failures_of(planted("fillit", "none"), "--game", "fillit")


def test_a_packing_that_is_not_first():
    failures = failures_with("not-first")
    assert set(failures) >= {"first packing", "random puzzles"}
    for failure in failures.values():
        assert failure["detail"] == "its square is the smallest, but its packing is not the first"
        assert failure["minimal"] and failure["input"].count("#") <= 4 * 3


def test_a_square_that_is_not_smallest():
    failure = failures_with("not-smallest")["one piece"]
    assert failure["detail"] == "its square is not the smallest"


def test_an_invalid_file_that_is_accepted():
    failure = failures_with("accepts-dominoes")["cells not joined"]
    assert (failure["verdict"], failure["expected"]) == ("wrong answer", "error\n")
    assert "joined by their sides" in failure["detail"]


def test_a_crash_on_a_missing_file():
    failures = failures_of(planted("fillit", "crashes-on-no-file"), "--game", "fillit")
    ((kind, failure),) = failures.items()
    assert (kind, failure["verdict"], failure["input"]) == ("unreadable file", "crash", None)


def test_exactly_the_invalid_kinds_expect_error():
    examiner = FillitExaminer(Program(["sh", "-c", "echo error"], 10))
    passed = [{not examiner.attempt(case)[1] for case in cases} for cases in kinds(1).values()]
    assert passed == [{False}] * 6 + [{True}] * 10


@pytest.mark.parametrize(
    ("case", "script", "verdict", "detail"),
    [
        (SQUARE, r"printf 'AA\nAA'", "missing output", "no newline"),
        (SQUARE, "true", "missing output", "nothing"),
        (SQUARE, r"printf 'AA\nAA\n\n'", "extra output", "more than"),
        (SQUARE, "echo error", "wrong answer", "refused a valid file"),
        (puzzle([BAR, SQUARE]), r"printf 'AAAA\nBBBB\n....\n....\n'", "wrong answer", "holds"),
        ("", "echo error; kill -KILL $$", "crash", "signal 9"),
        ("", "echo error; exit 139", "crash", "status 139"),
    ],
)
def test_verdicts(case, script, verdict, detail):
    _, failure = FillitExaminer(Program(["sh", "-c", script], 10)).attempt(case)
    assert failure.verdict == verdict and detail in failure.detail


def test_a_wrong_answer_at_scale_is_in_the_table():
    report = report_on(["sh", "-c", "echo error"], "--game", "fillit", "--scale")
    assert [(row["size"], row["unit"], row["verdict"]) for row in report["scale"]] == [
        (4, "pieces", "wrong answer")
    ]
