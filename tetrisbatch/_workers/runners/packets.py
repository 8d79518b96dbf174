"""How a call travels to a worker, and how its results travel back.

A value is pickled, but its memoryviews, which hold bulk such as output, stay out of the pickle.
Within one machine the large ones go through shared memory, so the parent can write a worker's
output without ever reading it.
"""

import io
import os
import pickle
from collections.abc import Iterator
from typing import Any, NamedTuple

from tetrisbatch import _system
from tetrisbatch._errors import OnlyInParentError
from tetrisbatch._workers.runners.runner import Call, T

MOST_SENT = 1 << 24  # A call whose results have more bytes is run by the parent instead.
_LEAST_SHARED = 4096  # Fewer bytes are sent faster than they are mapped.

Stored = bytes | range  # These are the bytes themselves, or their place in the shared memory.
Packet = list[Stored]  # It has a pickle, and then the content of each memoryview.


class Slot:
    """The room in the shared memory that one call has, for itself and for its results.

    `memory` is the descriptor of that file. Where there is none, all bytes stay in the packets.
    """

    def __init__(self, memory: int | None = None, room: range = range(0)) -> None:
        self._memory = memory
        self.room = room  # It shrinks as it is used.

    def pack(self, value: object) -> Packet:
        buffers: list[pickle.PickleBuffer] = []
        stream = io.BytesIO()
        pickler = _Pickler(stream, protocol=5, buffer_callback=buffers.append)
        pickler.dump(value)
        return [self._store(stream.getbuffer()), *(self._store(each.raw()) for each in buffers)]

    def unpack(self, packet: Packet) -> Any:
        pickled, *buffers = map(self._load, packet)
        return pickle.loads(pickled, buffers=buffers)

    def _store(self, data: memoryview) -> Stored:
        if self._memory is None or not _LEAST_SHARED <= len(data) <= len(self.room):
            return bytes(data)
        place = self.room[: len(data)]
        try:
            if os.pwrite(self._memory, data, place.start) < len(data):
                return bytes(data)
        except OSError:  # `ulimit -f` holds for files in memory too.
            return bytes(data)
        self.room = self.room[len(data) :]
        return place

    def _load(self, stored: Stored) -> bytes | memoryview:
        if isinstance(stored, bytes):
            return stored
        assert self._memory is not None
        return _system.view_of_file(self._memory, stored.start, stored.stop)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        if type(value) is memoryview:
            return memoryview, (pickle.PickleBuffer(value),)
        return NotImplemented


class Reply(NamedTuple):
    """What a worker sends back for a call: its results, and the error that ended it, if any."""

    results: list[Packet]
    error: Exception | None = None


def run_packed(call: Packet, slot: Slot) -> Reply:
    """Run a call in a worker. Each result is packed at once, so the worker holds only one."""
    results: list[Packet] = []
    size = 0
    try:
        for result in slot.unpack(call)():
            results.append(slot.pack(result))
            size += sum(map(len, results[-1]))
            # A lone result is sent whatever its size, as the parent too would hold all of it.
            if size > MOST_SENT and len(results) > 1:
                raise OnlyInParentError
    except OnlyInParentError as error:
        return Reply([], error)
    except Exception as error:
        return Reply(results, error)
    return Reply(results)


def results_of(reply: Reply, slot: Slot, call: Call[T]) -> Iterator[T]:
    """Yield and raise in the parent what the call did in the worker."""
    if isinstance(reply.error, OnlyInParentError):
        yield from call()  # Here its results flow out as they come, however large they are.
        return
    yield from map(slot.unpack, reply.results)
    if reply.error:
        raise reply.error
