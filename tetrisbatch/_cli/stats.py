"""`tetrisbatch stats`."""

from typing import Annotated

import typer

from tetrisbatch._cli import games, options

MOST_TOP = 10_000


def command(
    context: typer.Context,
    files: options.Files = None,
    top: Annotated[
        int, typer.Option(min=0, max=MOST_TOP, metavar="N", help="List the N tallest games.")
    ] = games.USUAL_TOP,
    json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    output: options.OutputPath = "-",
    has_names: options.HasNames = False,
    moves: options.MovesColumn = None,
    workers: options.Workers = None,
    progress: options.ShowProgress = None,
    chunk_size: options.ChunkSize = None,
    on_error: options.OnErrorOption = options.OnError.FAIL,
    skip_blank: Annotated[
        bool, typer.Option("--skip-blank", help="Changes nothing: blank lines are counted apart.")
    ] = False,
    header: options.Header = False,
    skip_lines: options.SkipLines = 0,
    rules: options.RulesFile = None,
    movements: options.MovementsFile = None,
    scheduler: options.Scheduler = None,
) -> int:
    """Print totals, a histogram of heights, and the tallest games."""
    options.check_moves(context, moves, has_names)
    run_options = games.RunOptions(
        files=files or ["-"],
        has_names=has_names,
        workers=workers,
        progress=progress,
        chunk_size=chunk_size,
        keep_going=on_error is options.OnError.MARK,
        skip_lines=skip_lines,
        rules=games.RulesOptions(rules, movements),
        scheduler=scheduler,
        header=header,
        moves=moves,
    )
    return games.stats(run_options, top, json, output)
