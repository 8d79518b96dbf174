"""Options that several commands share."""

import re
from enum import StrEnum
from typing import Annotated

import typer

from tetrisbatch._system import MOST_WORKERS

_UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}


class OnError(StrEnum):
    FAIL = "fail"
    MARK = "mark"


def parse_size(text: str) -> int:
    """Return the bytes in a size such as 512, 64K, 1.5GB or 8 MiB."""
    found = re.fullmatch(r"(\d{1,15}(?:\.\d{1,9})?) ?([KMGT]?)(?:I?B)?", text.upper(), re.ASCII)
    if found:
        number, unit = found.groups()
        size = int(float(number) * _UNITS[unit])
        if size >= 1:
            return size
    raise typer.BadParameter("give a size such as 512, 64K or 8M")


def check_moves(context: typer.Context, moves: str | None, has_names: bool) -> None:
    """Refuse a wrong use of --moves, which names the column of a table that holds the games."""
    if moves is not None and has_names:
        context.fail("Give --moves or --id, not both: --keep copies a table's column of names.")
    if moves == "":
        context.fail("--moves needs the name of a column.")


Workers = Annotated[
    int | None,
    typer.Option(
        "--workers",
        "-w",
        min=1,
        max=MOST_WORKERS,
        metavar="N",
        help="Processes to use. The default is the cores that this process may use.",
    ),
]
ShowProgress = Annotated[
    bool | None,
    typer.Option(
        "--progress/--no-progress",
        show_default=False,
        help="Show progress on standard error. The default is a bar on a terminal, after a second.",
    ),
]
OutputPath = Annotated[
    str,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        show_default=False,
        help="Write FILE, whole or not at all. A name in .gz, .bz2, .xz or .zst is compressed.",
    ),
]
RulesFile = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="FILE",
        help="A TOML file with other pieces, width or rotation.",
    ),
]
MovementsFile = Annotated[
    str | None,
    typer.Option(
        "--movements",
        metavar="FILE",
        help="A Python file whose functions the rules file may name as movements.",
    ),
]
Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE",
        help="Paths, URLs, folders or patterns, compressed or not. None, or -, is standard input.",
    ),
]
HasNames = Annotated[
    bool,
    typer.Option("--id", help="Each line starts with a name, and a tab, comma or semicolon."),
]
MovesColumn = Annotated[
    str | None,
    typer.Option(
        "--moves",
        metavar="COLUMN",
        help="Each input is a table (CSV, JSON lines or Parquet) with its games in COLUMN.",
    ),
]
ChunkSize = Annotated[
    int | None,
    typer.Option(
        parser=parse_size,
        metavar="SIZE",
        help="Input for each task, such as 512, 64K or 4M. By default it grows with the input.",
    ),
]
OnErrorOption = Annotated[
    OnError, typer.Option(metavar="fail|mark", help="mark: report a bad line or file, and go on.")
]
Header = Annotated[
    bool, typer.Option("--header", help="Pass over the titles and headings of each input, if any.")
]
SkipLines = Annotated[
    int, typer.Option(min=0, metavar="N", help="Pass over the first N lines of each input.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on a Dask cluster, such as tcp://host:8786."),
]
