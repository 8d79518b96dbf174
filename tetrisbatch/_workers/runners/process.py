"""A worker that is not forked. `multiprocessing` starts it as a new interpreter."""

import multiprocessing
import multiprocessing.process
import multiprocessing.reduction
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any

from tetrisbatch._workers.runners.packets import serve

_running: set[BaseProcess] = set()
_main_module_lock = threading.Lock()


def start_worker(pipe: Connection, memory: int | None, needs_main: bool) -> BaseProcess:
    """Start a worker on its end of a pipe. Raise OSError or EOFError if none can be had."""
    if multiprocessing.current_process().daemon:
        raise ChildProcessError("a daemon may not have children")
    chosen = multiprocessing.get_start_method(allow_none=True)
    method = "spawn" if chosen in (None, "fork") else chosen
    shared = None if memory is None else _Descriptor(memory)
    context: Any = multiprocessing.get_context(method)
    process: BaseProcess = context.Process(target=serve, args=[pipe, shared], daemon=True)
    try:
        with nullcontext() if needs_main else _main_module_hidden():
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


class _Descriptor:
    """Among the arguments of a new process, it arrives as an open descriptor."""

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


os.register_at_fork(after_in_child=lambda: _forget(set(_running)))
