"""`tetrisbatch run`."""

from typing import Annotated

import typer

from tetrisbatch._cli import games, options
from tetrisbatch._cli.formats import WrongOptionError
from tetrisbatch._output.columns import COLUMNS, listed_names
from tetrisbatch._output.tables import TABLE_FORMATS


def command(
    context: typer.Context,
    files: options.Files = None,
    workers: options.Workers = None,
    output: options.OutputPath = "-",
    output_dir: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Have the workers write numbered parts to a path or URL."),
    ] = None,
    format_name: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="|".join(TABLE_FORMATS),
            help="Write a table. An output name in .jsonl or .parquet implies it.",
        ),
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(metavar="LIST", help=f"Write a table with some of {','.join(COLUMNS)}."),
    ] = None,
    keep: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="With --moves, copy these of the input's columns."),
    ] = None,
    has_names: options.HasNames = False,
    moves: options.MovesColumn = None,
    progress: options.ShowProgress = None,
    chunk_size: options.ChunkSize = None,
    on_error: options.OnErrorOption = options.OnError.FAIL,
    skip_blank: Annotated[
        bool, typer.Option("--skip-blank", help="Print nothing for a blank line, instead of 0.")
    ] = False,
    header: options.Header = False,
    skip_lines: options.SkipLines = 0,
    rules: options.RulesFile = None,
    movements: options.MovementsFile = None,
    scheduler: options.Scheduler = None,
) -> int:
    """Print each game's final height, one a line.

    A game is a line of moves, such as I0,I4,Q8: each a piece (Q, Z, S, T, I, L or J) and the
    column, from 0, of its left-most cell.
    """
    if output_dir is not None and output != "-":
        context.fail("Give --output or --output-dir, not both.")
    try:
        kept_names = () if keep is None else listed_names(keep)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="'--keep'") from None
    options.check_moves(context, moves, has_names)
    if kept_names and moves is None:
        context.fail("--keep needs --moves, which names the column that holds the games.")
    run_options = games.RunOptions(
        files=files or ["-"],
        has_names=has_names,
        workers=workers,
        progress=progress,
        chunk_size=chunk_size,
        keep_going=on_error is options.OnError.MARK,
        skip_blank=skip_blank,
        skip_lines=skip_lines,
        rules=games.RulesOptions(rules, movements),
        scheduler=scheduler,
        header=header,
        moves=moves,
        keep=kept_names,
    )
    try:
        format = games.format_for(run_options, format_name, columns, output_dir or output)
    except WrongOptionError as error:
        raise typer.BadParameter(error.cause, param_hint=f"'{error.option}'") from None
    if output_dir is not None:
        return games.run_into_folder(run_options, format, output_dir)
    return games.run(run_options, format, output, context.obj["notes_blanks"])
