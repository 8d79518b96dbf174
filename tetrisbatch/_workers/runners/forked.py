"""A worker that is forked, which is the fastest way to start one.

`Process` and `Pipe` offer what the pool uses of their namesakes in `multiprocessing`. Importing
that package would keep the workers waiting for as long as it takes them to play 40 MB.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, NoReturn

from tetrisbatch import _system
from tetrisbatch._workers.runners.packets import serve
from tetrisbatch._workers.runners.shared_buffers import SharedBuffers

_LENGTH_SIZE = 8  # Each message starts with its length, in so many bytes.


def may_fork() -> bool:
    """Say whether a fork is safe, and the program has not asked for another start method.

    A fork copies the locks that other threads hold, such as an import's, and nobody frees them.
    """
    if threading.active_count() > 1:
        return False
    multiprocessing = sys.modules.get("multiprocessing")
    if multiprocessing is None:
        return _system.prefers_fork()
    if multiprocessing.current_process().daemon:
        return False
    chosen: str | None = multiprocessing.get_start_method(allow_none=True)
    return _system.prefers_fork() if chosen is None else chosen == "fork"


class Pipe:
    """One end of a two-way pipe that carries pickles."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def fileno(self) -> int:
        return self._descriptor

    def send_bytes(self, pickled: bytes) -> None:
        rest = memoryview(len(pickled).to_bytes(_LENGTH_SIZE) + pickled)
        while rest:
            rest = rest[os.write(self._descriptor, rest) :]

    def recv(self) -> Any:
        """Return the next value. Raise EOFError if the other end has closed."""
        length = int.from_bytes(self._read(_LENGTH_SIZE))
        return pickle.loads(self._read(length))

    def close(self) -> None:
        os.close(self._descriptor)

    def _read(self, size: int) -> bytearray:
        received = bytearray()
        while len(received) < size:
            more = os.read(self._descriptor, size - len(received))
            if not more:
                raise EOFError
            received += more
        return received


class Process:
    """A worker that serves its end of a pipe. Making one raises OSError if none can be had."""

    def __init__(self, pipe: Pipe, memory: int | None, buffers: SharedBuffers | None) -> None:
        for stream in sys.stdout, sys.stderr:  # Or a worker that prints would repeat their text.
            with suppress(AttributeError, ValueError):
                stream.flush()
        self.exitcode: int | None = None  # It is negative for a signal.
        self.pid = os.fork()
        if self.pid == 0:
            _live_as_worker(pipe, memory, buffers)

    def join(self) -> None:
        self._reap(0)

    def stop(self) -> None:
        self._reap(os.WNOHANG)
        if self.exitcode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
            self.join()

    def _reap(self, options: int) -> None:
        if self.exitcode is not None:
            return
        try:
            pid, status = os.waitpid(self.pid, options)
        except ChildProcessError:  # The program ignores SIGCHLD, so the status is lost.
            pid, status = self.pid, 0
        if pid == self.pid:
            self.exitcode = os.waitstatus_to_exitcode(status)


def _live_as_worker(pipe: Pipe, memory: int | None, buffers: SharedBuffers | None) -> NoReturn:
    """Never return, as the callers and the exit handlers are the parent's."""
    try:
        gc.freeze()  # The parent's garbage is not ours to finalize.
        keep = {pipe.fileno()} if memory is None else {pipe.fileno(), memory}
        _system.drop_inherited_descriptors(keep)
        serve(pipe, memory, buffers)
        os._exit(0)
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)
