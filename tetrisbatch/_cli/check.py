"""`tetrisbatch check`."""

import shlex
import signal
import sys
from enum import StrEnum
from typing import Annotated

import typer

from tetrisbatch import _system
from tetrisbatch._cli.exits import FAILED
from tetrisbatch._errors import InputError, printable

LONGEST_TIMEOUT = 86_400  # This is a day, in seconds.
HUNG_UP = 129  # A shell gives this status to a command that died of SIGHUP.


class Game(StrEnum):
    TETRIS = "tetris"
    FILLIT = "fillit"


def _check_timeout(seconds: float) -> float:
    if not 0 < seconds <= LONGEST_TIMEOUT:
        raise typer.BadParameter(f"give a number of seconds above 0, and up to {LONGEST_TIMEOUT}")
    return seconds


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="COMMAND",
            help="The program and its arguments, after --. No shell reads them. "
            "{input} and {output} stand for files.",
        ),
    ] = None,
    each: Annotated[
        list[str] | None,
        typer.Option(metavar="COMMAND", help="Compare programs: give this once for each, quoted."),
    ] = None,
    game: Annotated[
        Game,
        typer.Option(
            metavar="tetris|fillit",
            help="tetris: games come on standard input. fillit: a file is the last argument.",
        ),
    ] = Game.TETRIS,
    seed: Annotated[
        int, typer.Option(min=0, max=2**63, metavar="N", help="The same seed gives the same cases.")
    ] = 1,
    timeout: Annotated[
        float, typer.Option(callback=_check_timeout, metavar="S", help="Seconds for each run.")
    ] = 10,
    max_height: Annotated[
        int | None,
        typer.Option(min=2, metavar="N", help="Use only games whose stack never passes N rows."),
    ] = None,
    scale: Annotated[
        bool,
        typer.Option(
            "--scale",
            help="Add a table of time and peak memory, and fail a Tetris program whose memory "
            "grows with the number of lines.",
        ),
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> int:
    """Test another program, and show a minimal case for each kind that it fails.

    The status is 0 only if the program passed.
    """
    if _system.IS_WINDOWS:
        raise InputError("check needs WSL on Windows: run it there")
    # The other commands need not wait for this import.
    from tetrisbatch._tools.check.grading import Grader

    if bool(words) == bool(each):
        raise typer.BadParameter("give either one COMMAND after --, or --each 'COMMAND' for each")
    if max_height and game is Game.FILLIT:
        raise typer.BadParameter("--max-height is for Tetris only")
    commands = [(text, _split(text)) for text in each or []]
    _clean_up_on_hangup()
    grader = Grader(game, seed, timeout, max_height, scale, json)
    passed = grader.check_one(words) if words else grader.check_each(commands)
    return 0 if passed else FAILED


def _split(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise typer.BadParameter(f"{error} in: {printable(text)}", param_hint="--each") from None
    if not words:
        raise typer.BadParameter("the command is empty", param_hint="--each")
    return words


def _clean_up_on_hangup() -> None:
    """Exit in good order if our terminal closes, as the program's own session would not hear."""
    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # Under nohup it must stay ignored.
        signal.signal(signal.SIGHUP, lambda *_: sys.exit(HUNG_UP))
