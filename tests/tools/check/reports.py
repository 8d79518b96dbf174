"""Runs `tetrisbatch check` on the programs of these tests."""

import json
import sys
from pathlib import Path

from tests.commands import tetrisbatch
from tetrisbatch._tools.check.examination import Result, examine
from tetrisbatch._tools.check.program import Run
from tetrisbatch._tools.check.report import as_object

PYTHON = [sys.executable, "-I", "-S"]  # starts soonest


class Called:
    """A planted program without its process, for tests of what is found in hundreds of runs."""

    def __init__(self, answer, fault):
        self.answer, self.fault = answer, fault
        self.cases = []

    def run(self, case, _expected_size):
        self.cases.append(case)
        try:
            lines = self.answer(self.fault, case if isinstance(case, str) else "")
            return Run("".join(f"{line}\n" for line in lines), status=0)
        except SystemExit as ending:
            return Run(stderr=ending.code, status=1)


def planted(game, fault):
    return [*PYTHON, Path(__file__).with_name(f"planted_{game}.py"), fault]


def report_on(command, *options):
    done = tetrisbatch("check", "--json", *options, "--", *command)
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0 if report["passed"] else 1, "")
    return report


def failures_of(command, *options):
    return _failures(report_on(command, *options))


def failures_found_by(examiner, seed=1):
    return _failures(as_object(Result(list(examine(examiner, seed)), [])))


def _failures(report):
    failures = {kind["name"]: kind["failure"] for kind in report["kinds"] if kind["failure"]}
    assert report["passed"] == (not failures)
    return failures
