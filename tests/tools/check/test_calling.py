"""`{input}` and `{output}`, the hint, and `--each`."""

import json
import os
import shlex
import tempfile

import pytest

from tests.commands import tetrisbatch
from tests.tools.check.reports import planted, report_on
from tetrisbatch._tools.check.examination import failure_to_answer
from tetrisbatch._tools.check.fillit import FillitExaminer
from tetrisbatch._tools.check.fillit_cases import SQUARE
from tetrisbatch._tools.check.program import Program
from tetrisbatch._tools.check.tetris import TetrisExaminer


def shell(script, *arguments, timeout=30, measured=False):
    return Program(["sh", "-c", script, "sh", *arguments], timeout, measured)


@pytest.mark.parametrize("measured", [False, True])
def test_files_take_the_place_of_streams_and_are_removed(tmp_path, monkeypatch, measured):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    script = 'echo busy; cat - "${1#--in=}" > "$2"'
    run = shell(script, "--in={input}", "{output}", measured=measured).run("Q0\n", 0)
    assert (run.status, run.output, run.stderr) == (0, "Q0\n", "busy\n")
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ('grep -c Q0 | tr 1 2 > "$1"', None),
        ('head -c 5000000 /dev/zero; echo 2 > "$1"', None),
        ("echo 2", "missing output"),
        ('mkdir "$1"', "missing output"),
        ('mkfifo "$1"', "missing output"),
        ('exec yes > "$1" 2>&-', "endless output"),
    ],
)
def test_only_the_output_file_is_judged(script, verdict):
    _, failure = TetrisExaminer(shell(script, "{output}")).attempt("Q0\n")
    assert (failure and failure.verdict) == verdict


def test_a_fillit_file_comes_last_unless_it_is_placed():
    for arguments, count in ((), 1), (("{input}", "-q"), 2):
        run, _ = FillitExaminer(shell('echo $#; cat "$1"', *arguments)).attempt(SQUARE)
        assert run.output == f"{count}\n{SQUARE}"


@pytest.mark.parametrize(
    ("script", "gets_hint"),
    [
        ("echo 'usage: tetris IN OUT' >&2; exit 2", True),
        ("true", True),
        ("echo Height: 2", True),
        ("seq 21", True),  # it plays a file of its own
        ("echo 3", False),
        ("echo 2; exit 1", False),
        ("echo 2; if read game; then echo 0; fi", False),  # only a final newline upsets it
    ],
)
def test_only_a_program_that_gives_no_answer_gets_the_hint(script, gets_hint):
    assert bool(failure_to_answer(TetrisExaminer(shell(script)))) == gets_hint


@pytest.mark.parametrize(("game", "simplest"), [("tetris", "Q0"), ("fillit", "one piece")])
def test_the_hint_stands_for_every_failure(game, simplest):
    done = tetrisbatch("check", "--game", game, "--scale", "--", "sh", "-c", "echo usage: x y")
    assert done.returncode == 1 and "FAIL" not in done.stdout and "workload" not in done.stdout
    assert "output    usage: x y\n" in done.stdout and "{input}" in done.stdout
    assert done.stdout.count(f"hint: it cannot answer {simplest},") == 1


def test_a_program_that_hangs_is_waited_for_once(tmp_path):
    report = report_on(["sh", "-c", 'echo >> "$0"; sleep 600', tmp_path / "runs"], "--timeout", 1)
    assert (tmp_path / "runs").read_text() == "\n" and "Q0" in report["hint"]
    assert [kind["failure"]["verdict"] for kind in report["kinds"]] == ["time-out"] * 14


def test_each_gives_a_table_and_the_smallest_failures(tmp_path):
    right, wrong = (shlex.join(map(str, planted("tetris", f))) for f in ("none", "one-for-empty"))
    commands = [right, "./absent\x1b", wrong, "echo $(touch made); *"]
    done = tetrisbatch("check", *(f"--each={command}" for command in commands), cwd=tmp_path)
    rows = [line.split() for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr, os.listdir(tmp_path)) == (1, "", [])
    assert ["one", "piece", "ok", "-", "ok", "-"] in rows
    assert ["empty", "well", "ok", "-", "wrong", "-"] in rows
    (seconds,) = (row for row in rows if row[:1] == ["seconds"])
    assert float(seconds[1]) > 0
    _, absent, faulty, echo = done.stdout.split("\n== ")
    assert "./absent\\x1b: No such file" in absent and "\x1b" not in done.stdout
    assert faulty.count("\ninput ") == 1 and "for height 0" in faulty
    assert "output    $(touch made); *\n" in echo
    assert echo.endswith("\n1 of 4 programs passed (seed 1)\n")


def test_each_as_json_is_a_list_of_the_single_reports():
    commands = ["sh -c 'echo error'", "false"]
    options = ["--game=fillit", "--seed=5"]
    done = tetrisbatch("check", "--json", *options, *(f"--each={each}" for each in commands))
    assert json.loads(done.stdout) == [
        {"command": command, **report_on(shlex.split(command), *options)} for command in commands
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--each=true", "true"], "either"),
        (["--each=true", "--each= "], "empty"),
        (["--each=sh -c 'x"], "No closing quotation"),
        (["--max-height=1", "true"], "--max-height"),
        (["--max-height=9", "--game=fillit", "true"], "Tetris only"),
    ],
)
def test_wrong_usage(words, cause):
    done = tetrisbatch("check", *words)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr
