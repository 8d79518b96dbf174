"""How every command ends: at most one line on standard error, and a documented status."""

import errno
import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, TextIO

from tetrisbatch import _system
from tetrisbatch._errors import InputError, printable

FAILED = 1
WRONG_USAGE = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
TERMINATED = 143

_STDOUT, _STDERR = 1, 2  # These are their descriptors.


class _Terminated(BaseException):
    """SIGTERM raises this, so every `finally` cleans up. A SystemExit might be a movement's own."""


def run_and_exit(command: Callable[[], int | None]) -> NoReturn:
    """Run a command, turning InputError, OSError and signals into a message and a status."""
    signal.signal(signal.SIGTERM, _terminate)
    earlier_modules = set(sys.modules)
    _replace_closed_streams()
    _system.use_plain_streams()
    try:
        try:
            status = command()
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except _Terminated:
        status = TERMINATED
    except (InputError, OSError, MemoryError) as error:
        if _system.is_closed_pipe(error):
            status = PIPE_CLOSED
        else:
            complain(describe(error))
            status = FAILED
    # What could not be written must not fail again as Python exits.
    _point_at_null(_STDOUT, os.O_WRONLY)
    if not _may_have_loose_ends(sys.modules.keys() - earlier_modules):
        os._exit(status or 0)  # Python takes a tenth of a small run to free its objects.
    gc.freeze()  # This spares at least the last collection.
    sys.exit(status)


def _replace_closed_streams() -> None:
    """Fill the place of a stream that was closed at the start, as by `>&-`.

    Otherwise the next file to be opened would take its descriptor, and get what is printed.
    """
    if sys.stdout is None:
        # It is read-only, so a command that writes there fails, and one with -o FILE does not.
        sys.stdout = _point_at_null(_STDOUT, os.O_RDONLY)
    if sys.stderr is None:
        sys.stderr = _point_at_null(_STDERR, os.O_WRONLY)


def _may_have_loose_ends(imported: set[str]) -> bool:
    """Say whether others' code waits for Python's own exit, as a movement's open file does.

    `imported` names the modules that were loaded while the command ran.
    """
    packages = {name.partition(".")[0] for name in imported}
    has_foreign_code = not packages <= {"tetrisbatch", *sys.stdlib_module_names}
    return has_foreign_code or "atexit" in sys.modules or "cProfile" in sys.modules


def describe(error: Exception) -> str:
    """Return one line with the place and the cause."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        may_be_stdout = error.filename in (None, "<stdout>")
        was_closed_at_start = sys.__stdout__ is None
        if error.errno == errno.EBADF and may_be_stdout and was_closed_at_start:
            return "standard output is closed"
        place = "" if error.filename is None else f"{error.filename}: "
        hint = " (ulimit -n sets the limit)" if error.errno == errno.EMFILE else ""
        return printable(place + error.strerror + hint)
    return printable(str(error))


def complain(message: str) -> None:
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:  # A full log is no reason for another status.
        _point_at_null(_STDERR, os.O_WRONLY)


def _point_at_null(descriptor: int, mode: int) -> TextIO:
    """Open the null device under this descriptor, and return a stream for it."""
    with suppress(OSError):
        null = os.open(os.devnull, mode)
        if null != descriptor:  # If the descriptor was free, it may have been taken just now.
            os.dup2(null, descriptor)
            os.close(null)
    return open(descriptor, "w", errors="backslashreplace", closefd=False)


def _terminate(*_: object) -> NoReturn:
    raise _Terminated
