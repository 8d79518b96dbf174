"""`tetrisbatch generate`."""

import random
from enum import StrEnum
from typing import Annotated

import typer

from tetrisbatch._cli.options import OutputPath, parse_size
from tetrisbatch._cli.progress import Progress
from tetrisbatch._output.files import GAMES, STANDARD_OUTPUT, OutputFile, refuse_misnaming
from tetrisbatch._tools.generate import generate
from tetrisbatch.fillit._puzzles import random_puzzle
from tetrisbatch.fillit._reader import MOST_PIECES

Kind = StrEnum("Kind", "random short played tower steady floor lid seesaw fillit")


def command(
    size: Annotated[
        int | None,
        typer.Option(
            "--size",
            parser=parse_size,
            metavar="SIZE",
            help="About how much Tetris, such as 64K or 4G.",
        ),
    ] = None,
    kind: Annotated[
        Kind,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="random: 1 to 100 moves a line. short: 1 to 10. played: 20 to 200 that clear "
            "many rows. tower, steady, floor, lid or seesaw: one long line. fillit: a puzzle.",
        ),
    ] = Kind.random,
    pieces: Annotated[
        int | None,
        typer.Option(min=1, max=MOST_PIECES, metavar="N", help="From 1 to 26, for --kind fillit."),
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**63, metavar="N", help="The same seed gives the same file.")
    ] = 1,
    output: OutputPath = STANDARD_OUTPUT,
) -> None:
    """Write seeded Tetris games, or a Fillit puzzle."""
    refuse_misnaming(output, GAMES)
    if kind.value == "fillit":
        if pieces is None or size is not None:
            raise typer.BadParameter("--kind fillit needs --pieces N, and takes no --size")
        with OutputFile(output) as file:
            file.write(random_puzzle(pieces, random.Random(seed)).encode())
        return
    if pieces is not None:
        raise typer.BadParameter("--pieces is for --kind fillit only")
    if size is None:
        raise typer.BadParameter(f"--kind {kind.value} needs --size SIZE")
    _write_games(kind.value, size, seed, output)


def _write_games(kind: str, size: int, seed: int, output: str) -> None:
    # Games on standard output get no bar. Otherwise None shows one if there is a terminal.
    wants_progress = False if output == STANDARD_OUTPUT else None
    done = 0
    with OutputFile(output) as file, Progress(wants_progress) as progress:
        for text in generate(kind, size, seed):
            file.write(text)
            done += len(text)
            progress.update(min(done, size), size)
