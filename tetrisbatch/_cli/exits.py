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


class _Terminated(BaseException):
    """SIGTERM raises this, so every `finally` cleans up. A SystemExit might be a movement's own."""


def run_and_exit(command: Callable[[], int | None]) -> NoReturn:
    """Run a command, turning InputError, OSError and signals into a message and a status."""
    signal.signal(signal.SIGTERM, _terminate)
    earlier_modules = set(sys.modules)
    sys.stdout = sys.stdout or _stand_in(1, os.O_RDONLY)  # Then only its use is an error.
    sys.stderr = sys.stderr or _stand_in(2, os.O_WRONLY)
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
    _stand_in(1, os.O_WRONLY)  # What could not be written must not fail again as Python exits.
    if not _may_have_loose_ends(sys.modules.keys() - earlier_modules):
        os._exit(status or 0)  # Python takes a tenth of a small run to free its objects.
    gc.freeze()  # This spares at least the last collection.
    sys.exit(status)


def _may_have_loose_ends(imported: set[str]) -> bool:
    """Say whether others' code waits for Python's own exit, as a movement's open file does."""
    packages = {name.partition(".")[0] for name in imported}
    has_foreign_code = not packages <= {"tetrisbatch", *sys.stdlib_module_names}
    return has_foreign_code or "atexit" in sys.modules or "cProfile" in sys.modules


def describe(error: Exception) -> str:
    """Return one line with the place and the cause."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        is_ours = error.filename in (None, "<stdout>") and sys.__stdout__ is None
        if error.errno == errno.EBADF and is_ours:
            return "standard output is closed"
        place = "" if error.filename is None else f"{error.filename}: "
        hint = " (ulimit -n sets the limit)" if error.errno == errno.EMFILE else ""
        return printable(place + error.strerror + hint)
    return printable(str(error))


def complain(message: str) -> None:
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:  # A full log is no reason for another status.
        _stand_in(2, os.O_WRONLY)


def _stand_in(descriptor: int, mode: int) -> TextIO:
    """Put the null device there. While a standard descriptor is free, any file may take it."""
    with suppress(OSError):
        if (null := os.open(os.devnull, mode)) != descriptor:
            os.dup2(null, descriptor)
            os.close(null)
    return open(descriptor, "w", errors="backslashreplace", closefd=False)


def _terminate(*_: object) -> NoReturn:
    raise _Terminated
