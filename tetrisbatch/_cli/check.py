"""`tetrisbatch check`."""

import signal
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from tetrisbatch._cli.exits import FAILED

if TYPE_CHECKING:
    from tetrisbatch._check.examination import Examiner
    from tetrisbatch._check.program import Program

LONGEST_TIMEOUT = 86_400


class Game(StrEnum):
    TETRIS = "tetris"
    FILLIT = "fillit"


def _check_timeout(seconds: float) -> float:
    if not 0 < seconds <= LONGEST_TIMEOUT:
        raise typer.BadParameter(f"give a number of seconds above 0, and up to {LONGEST_TIMEOUT}")
    return seconds


def command(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="COMMAND", help="The program and its arguments, after --. No shell reads them."
        ),
    ],
    game: Annotated[
        Game,
        typer.Option(
            help="tetris: games come on standard input. fillit: a file is the last argument."
        ),
    ] = Game.TETRIS,
    seed: Annotated[
        int, typer.Option(min=0, max=2**63, metavar="N", help="The same seed gives the same cases.")
    ] = 1,
    timeout: Annotated[
        float, typer.Option(callback=_check_timeout, metavar="S", help="Seconds for each run.")
    ] = 10,
    scale: Annotated[
        bool, typer.Option("--scale", help="Add a table of time and peak memory at two sizes.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> int:
    """Test another program, and show a minimal case for each kind that it fails.

    For example: tetrisbatch check -- python3 solution.py

    The status is 0 only if every answer was right.
    """
    from tetrisbatch._check import report
    from tetrisbatch._check.examination import examine, measure
    from tetrisbatch._check.program import Program
    from tetrisbatch._show.text import Screen

    def say(line: str) -> None:
        if not json:
            print(line, flush=True)

    _clean_up_on_hangup()
    findings, measurements = [], []
    for finding in examine(_examiner(game, Program(words, timeout)), seed):
        findings.append(finding)
        say(report.kind_line(finding))
    for line in report.example_lines(findings, Screen.of_standard_output()):
        say(line)
    if scale:
        say(report.SCALE_HEADING)
        program = Program(words, timeout, measured=True)
        for measurement in measure(_examiner(game, program), seed, timeout):
            measurements.append(measurement)
            say(report.scale_line(measurement))
    say(report.summary_line(findings, measurements, seed))
    if json:
        print(report.as_json(game, seed, findings, measurements))
    return 0 if report.has_passed(findings, measurements) else FAILED


def _examiner(game: Game, program: "Program") -> "Examiner":
    if game is Game.FILLIT:
        from tetrisbatch._check.fillit import FillitExaminer

        return FillitExaminer(program)
    from tetrisbatch._check.tetris import TetrisExaminer

    return TetrisExaminer(program)


def _clean_up_on_hangup() -> None:
    """The program has a session of its own, so it would not hear that our terminal has closed."""
    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # and not ignored, as under nohup
        signal.signal(signal.SIGHUP, lambda number, _: sys.exit(128 + number))
