"""`tetrisbatch fillit` solves any number of puzzles, and forgives an untidy layout."""

import os
import sys
from contextlib import closing
from functools import partial
from typing import Annotated

import typer

from tetrisbatch._cli.exits import FAILED, complain, describe
from tetrisbatch._cli.fillit_notice import ProofNotice
from tetrisbatch._cli.options import ShowProgress, Workers
from tetrisbatch._cli.progress import Progress
from tetrisbatch._cli.small_files import map_texts
from tetrisbatch._errors import printable
from tetrisbatch._input.sources import input_name
from tetrisbatch._output.files import STANDARD_OUTPUT, files_to_read
from tetrisbatch._output.terminal import wants_colour
from tetrisbatch._system import usable_cores
from tetrisbatch.fillit._reader import LONGEST_TEXT, read_forgiving
from tetrisbatch.fillit._square import LETTERS, smallest_square

# These backgrounds, of the terminal's 256 colours, are all light enough for a black letter.
_COLOURS = [203, 45, 226, 135, 46, 208, 33, 218, 37, 142, 201, 159, 173]
_COLOURS += [105, 120, 168, 230, 70, 183, 178, 67, 50, 250, 154, 138, 216]
# This table for `str.translate` puts each letter in black (30) on its background (48;5;N).
_PAINT = {
    ord(letter): f"\x1b[30;48;5;{colour}m{letter}\x1b[0m"
    for letter, colour in zip(LETTERS, _COLOURS, strict=True)
}


def command(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="Puzzles. None, or -, is standard input."),
    ] = None,
    workers: Workers = None,
    progress: ShowProgress = None,
) -> int:
    """Pack tetrominoes into the smallest square.

    A puzzle is 1 to 26 pieces, each drawn with # and . on four lines of four characters.
    """
    files = files_to_read(files or ["-"], STANDARD_OUTPUT)
    on_terminal = sys.stdout.isatty()
    coloured = wants_colour()
    status = 0
    separator = ""
    bar = Progress(progress, unit="file")
    solve = partial(_solve, bar, os.getpid())
    outcomes = map_texts(solve, files, LONGEST_TEXT, workers or usable_cores())
    with closing(outcomes), bar:
        for done, (file, outcome) in enumerate(zip(files, outcomes, strict=True), 1):
            if isinstance(outcome, Exception):
                bar.clear()
                sys.stdout.flush()  # This keeps the order when both streams go to one log.
                complain(describe(outcome))
                status = FAILED
            else:
                if on_terminal:
                    bar.clear()
                if len(files) > 1:
                    _print(f"{separator}==> {printable(input_name(file))} <==")
                    separator = "\n"
                _print(outcome.translate(_PAINT) if coloured else outcome)
            if done < len(files) or progress:  # A full bar is shown only if it was asked for.
                bar.update(done, len(files))
    return status


def _solve(bar: Progress, parent_pid: int, text: str, _name: str) -> str:
    shapes = read_forgiving(text)
    if os.getpid() != parent_pid:  # A worker is silent, as it would write over the parent's lines.
        return str(smallest_square(shapes))
    return str(smallest_square(shapes, ProofNotice(bar).tell))


def _print(text: str) -> None:
    """Escape what the output's encoding lacks, as standard error does."""
    print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
