"""One worker process: how it starts, what it does, and how it ends."""

import gc
import multiprocessing
import multiprocessing.process
import multiprocessing.reduction
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any

from tetrisbatch import _system
from tetrisbatch._workers.runners.packets import Slot, run_packed
from tetrisbatch._workers.runners.shared_buffers import SharedBuffers
from tetrisbatch._workers.runners.slot_file import SlotFile

_running: set[BaseProcess] = set()
_main_module_lock = threading.Lock()


def start_method() -> str:
    """Return the program's choice if that is safe, and otherwise the fastest method that is.

    A fork copies the locks that other threads hold, such as an import's, and nobody frees them.
    """
    chosen = multiprocessing.get_start_method(allow_none=True)
    if chosen not in (None, "fork"):
        return str(chosen)
    is_alone = threading.active_count() == 1
    return "fork" if is_alone and (chosen or _system.prefers_fork()) else "spawn"


def start_worker(
    method: str,
    pipe: Connection,
    memory: int | None,
    buffers: SharedBuffers | None,
    needs_main: bool,
) -> BaseProcess:
    """Start a worker on its end of a pipe. Raise OSError or EOFError if none can be had.

    `memory` is the descriptor of the slot file. Only a fork can be given `buffers`.
    """
    if multiprocessing.current_process().daemon:
        raise ChildProcessError("a daemon may not have children")
    chosen = multiprocessing.get_start_method(allow_none=True)
    is_fork = method == "fork"
    shared = memory if is_fork or memory is None else _Descriptor(memory)
    context: Any = multiprocessing.get_context(method)
    arguments = [_system.for_new_process(pipe), shared, buffers, is_fork]
    process: BaseProcess = context.Process(target=_serve, args=arguments, daemon=True)
    try:
        with nullcontext() if is_fork or needs_main else _main_module_hidden():
            process.start()
    finally:
        if chosen is None:  # Starting a process makes the choice, which is the program's to make.
            multiprocessing.set_start_method(None, force=True)
    _running.add(process)
    return process


def stop_worker(process: BaseProcess) -> None:
    if process.exitcode is None:
        process.kill()
    process.join()
    _forget({process})


def _serve(
    parent: Connection, memory: int | None, buffers: SharedBuffers | None, is_fork: bool
) -> None:
    """Run the parent's calls, until its end of the pipe closes."""
    if is_fork:
        gc.freeze()  # The parent's garbage is not ours to finalize.
        keep = {parent.fileno()} if memory is None else {parent.fileno(), memory}
        _system.drop_inherited_descriptors(keep)
    _system.take_signals_as_a_worker()
    _system.keep_freed_memory()
    slot_file = None if memory is None else SlotFile(memory)
    with suppress(EOFError, ConnectionError):
        while True:
            call, room = parent.recv()
            parent.send(run_packed(call, Slot(slot_file, room, buffers)))


class _Descriptor:
    """Among the arguments of a process that is not forked, it arrives as an open descriptor."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def __reduce__(self) -> tuple[object, ...]:
        return _received, (multiprocessing.reduction.DupFd(self._descriptor),)


def _received(duplicate: Any) -> int:
    return int(duplicate.detach())


@contextmanager
def _main_module_hidden() -> Iterator[None]:
    """Keep a new interpreter from running the program's script again, as it would by default.

    So the script needs no `if __name__ == "__main__":`. Meanwhile other threads see a copy of
    the main module, which lacks only the names that tell where it came from.
    """
    with _main_module_lock:
        main, copy = sys.modules["__main__"], ModuleType("__main__")
        vars(copy).update(vars(main), __spec__=None, __file__=None)
        sys.modules["__main__"] = copy
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def _forget(processes: set[BaseProcess]) -> None:
    """Take them off the list of those that `multiprocessing` ends when the program exits.

    It has no public way to. Without this, a fork of the program would end our workers as it exits,
    and a program that ignores SIGCHLD would keep two descriptors for each worker that it had.
    """
    getattr(multiprocessing.process, "_children", set()).difference_update(processes)
    _running.difference_update(processes)


_system.after_fork(lambda: _forget(set(_running)))
