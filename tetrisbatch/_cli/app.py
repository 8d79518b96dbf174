"""The `tetrisbatch` command. Each subcommand's module imports its machinery only when run."""

import functools
from collections.abc import Callable
from typing import Annotated, Any, NoReturn

import typer

from tetrisbatch import __version__
from tetrisbatch._cli import captures, check, fillit, generate, goban, run, show, stats
from tetrisbatch._cli.exits import run_and_exit
from tetrisbatch._cli.help import Command
from tetrisbatch._engine import engine_name

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tetrisbatch {__version__} (compiled engine: {engine_name()})")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_print_version,
            is_eager=True,
            help="Show the version and the engine in use.",
        ),
    ] = False,
) -> None:
    """Replay huge files of simplified Tetris games on every core; solve Fillit and Goban."""


def _add(name: str, command: Callable[..., int | None], **settings: bool) -> None:
    """Register a function that returns its exit status, or raises InputError or OSError."""

    @functools.wraps(command)
    def guarded(**options: Any) -> NoReturn:
        # It is guarded here too, as typer would turn a closed pipe into status 1.
        run_and_exit(lambda: command(**options))

    app.command(name, cls=Command, context_settings=settings)(guarded)


_add("run", run.command)
_add("stats", stats.command)
_add("generate", generate.command)
_add("show", show.command)
_add("check", check.command)
_add("fillit", fillit.command)
_add("goban", goban.command, ignore_unknown_options=True)  # So -1 can be a coordinate.
_add("captures", captures.command)
