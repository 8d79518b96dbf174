"""How every command ends: at most one line on standard error, and a documented status."""

from __future__ import annotations

import _signal as signal  # type: ignore[import-not-found]  # `signal` adds `enum` to the start-up
import os
import sys

from tetrisbatch._errors import InputError, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

FAILED = 1
WRONG_USAGE = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
TERMINATED = 143


def run_and_exit(command: Callable[[], int | None]) -> NoReturn:
    """Run a command, turning InputError, OSError and signals into a message and a status."""
    signal.signal(signal.SIGTERM, _terminate)
    try:
        if sys.stdout is None:
            raise OSError("standard output is closed")
        try:
            status = command()
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        status = PIPE_CLOSED
    except (InputError, OSError, MemoryError) as error:
        complain(describe(error))
        status = FAILED
    if sys.stdout is not None:  # what could not be written must not fail again as Python exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def describe(error: Exception) -> str:
    """One line with the place and the cause."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        place = "" if error.filename is None else f"{error.filename}: "
        return printable(place + error.strerror)
    return printable(str(error))


def complain(message: str) -> None:
    if sys.stderr is not None:
        print(message, file=sys.stderr, flush=True)


def _terminate(*_: object) -> NoReturn:
    sys.exit(TERMINATED)  # an exception, so that every `finally` cleans up
