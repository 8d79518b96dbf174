"""The `tetris` script: `tetrisbatch run` on standard input, without typer's start-up time."""

import os
import sys

from tetrisbatch._cli.exits import WRONG_USAGE, complain, run_and_exit
from tetrisbatch._cli.report import write_heights
from tetrisbatch._pipeline.batch import Batch
from tetrisbatch._pipeline.cores import usable_cores
from tetrisbatch._pipeline.output import STANDARD_OUTPUT
from tetrisbatch._pipeline.sources import STANDARD_INPUT
from tetrisbatch._rules.rules import Rules

USAGE = "usage: tetris < GAMES    (for files by name, and for options, see tetrisbatch run --help)"


def main() -> None:
    run_and_exit(_run)


def _run() -> int:
    if sys.argv[1:] in (["-h"], ["--help"]):
        print(USAGE)
        return 0
    if sys.argv[1:]:
        complain(USAGE)
        return WRONG_USAGE
    batch = Batch([STANDARD_INPUT], Rules(), workers=usable_cores())
    return write_heights(batch, STANDARD_OUTPUT, False if os.isatty(0) else None)
