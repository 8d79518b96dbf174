"""`tetrisbatch captures`."""

import os
from contextlib import closing
from typing import Annotated

import typer

from tetrisbatch._cli.exits import FAILED, complain, describe
from tetrisbatch._cli.options import OutputPath, ShowProgress, Workers
from tetrisbatch._cli.progress import Progress
from tetrisbatch._cli.small_files import map_texts
from tetrisbatch._input.sources import input_name
from tetrisbatch._output.files import CSV, OutputFile, files_to_read, refuse_misnaming
from tetrisbatch._system import usable_cores


def command(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="SGF records. None, or -, is standard input."),
    ] = None,
    workers: Workers = None,
    output: OutputPath = "-",
    progress: ShowProgress = None,
) -> int:
    """List the moves that take stones in Go records, as CSV.

    The columns are file, game, move, colour, x, y and stones. A bad game is reported, and the
    others go on.
    """
    from tetrisbatch.goban._captures import HEADER, capture_rows, with_file_name
    from tetrisbatch.goban._sgf import MAX_CHARACTERS

    refuse_misnaming(output, CSV)
    files = files_to_read(files or ["-"], output)
    status = 0
    outcomes = map_texts(capture_rows, files, MAX_CHARACTERS, workers or usable_cores())
    with OutputFile(output) as table, closing(outcomes), Progress(progress, unit="file") as bar:
        on_terminal = os.isatty(table.descriptor)
        table.write(HEADER)
        for done, (file, outcome) in enumerate(zip(files, outcomes, strict=True), 1):
            # A file that could not be read is reported as one bad game is.
            games = [outcome] if isinstance(outcome, Exception) else outcome
            for game in games:  # Each is its rows of CSV, or its error.
                if isinstance(game, Exception):
                    bar.clear()
                    complain(describe(game))
                    status = FAILED
                    continue
                if on_terminal:
                    bar.clear()
                if game:
                    table.write(with_file_name(game, input_name(file)))
            if done < len(files) or progress:  # Unless asked for, no bar appears at the very end.
                bar.update(done, len(files))
    return status
