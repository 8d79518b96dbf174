"""Runs `tetrisbatch check` on the programs of these tests."""

import json
import sys
from pathlib import Path

from tests.commands import tetrisbatch

PYTHON = [sys.executable, "-I", "-S"]  # starts soonest


def planted(game, fault):
    return [*PYTHON, Path(__file__).with_name(f"planted_{game}.py"), fault]


def report_on(command, *options):
    done = tetrisbatch("check", "--json", *options, "--", *command)
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0 if report["passed"] else 1, "")
    return report


def failures_of(command, *options):
    report = report_on(command, *options)
    failures = {kind["name"]: kind["failure"] for kind in report["kinds"] if kind["failure"]}
    assert report["passed"] == (not failures)
    return failures
