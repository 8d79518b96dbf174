"""A pool of worker processes on this machine.

Each worker has a pipe of its own, which ends when either side dies. So a killed worker is an error
at once, and no worker outlives a killed parent. `ProcessPoolExecutor` does neither.
"""

import os
import pickle
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from multiprocessing.connection import Connection, Pipe, wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple, NoReturn

from tetrisbatch import _system
from tetrisbatch._workers.runners.packets import Reply, Slot, results_of
from tetrisbatch._workers.runners.process import start_method, start_worker, stop_worker
from tetrisbatch._workers.runners.runner import CALLS_PER_CORE, Call, T
from tetrisbatch._workers.runners.shared_buffers import SharedBuffers
from tetrisbatch._workers.runners.slot_file import SLOT_SIZE, SlotFile

KEPT_DESCRIPTORS = 24  # They are left for the output and for a tall stack's files.
DESCRIPTORS_PER_WORKER = 3
# So many merges may share the pool at once: one plays tasks, and one may count their lines ahead.
_MERGES = 2
_MOST_QUEUED = _MERGES * CALLS_PER_CORE


class _Worker(NamedTuple):
    process: BaseProcess
    pipe: Connection
    buffers: SharedBuffers | None  # Only a forked worker sees them.
    pending: deque[int]  # These are the slots of the calls that it has yet to answer, in order.


class Pool:
    """A runner that starts a worker whenever all the others are busy, up to `size` of them.

    It makes do with as many as it can get. With none, calls run in this process. A worker that is
    not forked imports the program's main module only if the calls `needs_main`.
    """

    def __init__(
        self, size: int, needs_main: bool = False, buffers: SharedBuffers | None = None
    ) -> None:
        # Only a low `ulimit -n` makes these limits count. A worker takes its own descriptors,
        # and needs a pending call from each merge, which may hold an input open.
        spare = max(0, _system.spare_descriptors() - KEPT_DESCRIPTORS)
        self._size = min(size, _system.LARGEST_POOL, spare // (DESCRIPTORS_PER_WORKER + _MERGES))
        self._most_pending = (spare - DESCRIPTORS_PER_WORKER * self._size) // _MERGES
        self._needs_main = needs_main
        self._buffers = buffers
        self._workers: list[_Worker] = []
        self._replies: dict[int, Reply] = {}  # They wait here, by slot, until their turn comes.
        self._free_slots: list[int] = []
        self._new_slots = count()
        self._cleanup = ExitStack()
        self._owner = os.getpid()
        # This serves if an interrupt comes just before `close` is called.
        weakref.finalize(self, _clean_up, self._cleanup, self._owner)
        self._memory = _system.create_memory_file()  # This is the slot file's descriptor, if any.
        self._slot_file = None
        if self._memory is not None:
            self._cleanup.callback(os.close, self._memory)
            self._slot_file = SlotFile(self._memory)

    def max_pending(self) -> int:
        return max(1, min(CALLS_PER_CORE * self._size, self._most_pending))

    def submit(self, call: Call[T]) -> Iterator[T]:
        if len(self._workers) < self._size and all(worker.pending for worker in self._workers):
            self._add_worker()
        if not self._workers:
            return call()
        slot_number = self._free_slots.pop() if self._free_slots else next(self._new_slots)
        worker = min(self._workers, key=lambda worker: len(worker.pending))
        room = range(slot_number * SLOT_SIZE, (slot_number + 1) * SLOT_SIZE)
        slot = Slot(self._slot_file, room, worker.buffers)
        packet = slot.pack(call)
        self._send(worker, pickle.dumps((packet, slot.room)))
        worker.pending.append(slot_number)
        return self._future(call, slot_number, slot)

    def close(self) -> None:
        _clean_up(self._cleanup, self._owner)
        self._slot_file = None  # Its mapping ends with the last view of it.

    def _add_worker(self) -> None:
        method = start_method()
        buffers = self._buffers if method == "fork" else None
        try:
            with _system.stop_signals_deferred():  # An interrupt must find the worker listed.
                ours, theirs = Pipe()
                self._cleanup.enter_context(ours)
                with theirs:
                    process = start_worker(method, theirs, self._memory, buffers, self._needs_main)
                self._cleanup.callback(stop_worker, process)
                self._workers.append(_Worker(process, ours, buffers, deque()))
        except (OSError, EOFError):
            self._size = len(self._workers)

    def _send(self, worker: _Worker, request: bytes) -> None:
        # A worker reads nothing while it sends a reply. So if a request might not fit in the pipe,
        # it is sent only to an idle worker, or else each side could wait for the other for ever.
        while len(request) > _system.PIPE_ROOM // _MOST_QUEUED and worker.pending:
            self._receive(worker)
        try:
            worker.pipe.send_bytes(request)
        except ConnectionError:
            _report_death(worker.process)

    def _future(self, call: Call[T], slot_number: int, slot: Slot) -> Iterator[T]:
        while slot_number not in self._replies:
            busy = {worker.pipe: worker for worker in self._workers if worker.pending}
            ready = wait(busy)
            for pipe, worker in busy.items():
                if pipe in ready:
                    self._receive(worker)
        yield from results_of(self._replies.pop(slot_number), slot, call)
        self._free_slots.append(slot_number)

    def _receive(self, worker: _Worker) -> None:
        try:
            reply = worker.pipe.recv()
        except (EOFError, OSError):
            _report_death(worker.process)
        self._replies[worker.pending.popleft()] = reply


def _report_death(process: BaseProcess) -> NoReturn:
    process.join()
    status = process.exitcode or 0
    how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    raise ChildProcessError(f"worker process {process.pid} {how}") from None


def _clean_up(cleanup: ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # A copy that the program has forked meanwhile must leave them be.
        with _system.stop_signals_deferred():
            cleanup.close()
