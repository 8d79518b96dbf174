"""How a call travels to a worker, and how its results travel back.

A value is pickled, but its memoryviews, which hold bulk such as output, stay out of the pickle.
Within one machine the large ones go through the `SlotFile`, so the parent can write a worker's
output without ever reading it. Those that lie in `SharedBuffers` are not even copied.
"""

import copyreg
import io
import pickle
from collections.abc import Iterator
from typing import Any, NamedTuple

from tetrisbatch._errors import OnlyInParentError
from tetrisbatch._workers.runners.runner import Call, T
from tetrisbatch._workers.runners.shared_buffers import SharedBuffers
from tetrisbatch._workers.runners.slot_file import SlotFile

MOST_SENT = 1 << 24  # A call whose results have more bytes is run by the parent instead.
_LEAST_SHARED = 4096  # Fewer bytes are sent faster than they are mapped.

# These are the bytes themselves, their range in the slot, or their slice of the shared buffers.
Stored = bytes | range | slice
Packet = list[Stored]  # It has a pickle, and then the content of each memoryview.


class Slot:
    """The room in the slot file that one call has, for itself and for its results.

    Where there is no such file, all bytes stay in the packets. `buffers` are given only if both
    sides see them.
    """

    def __init__(
        self,
        file: SlotFile | None = None,
        room: range = range(0),
        buffers: SharedBuffers | None = None,
    ) -> None:
        self._file = file
        self._buffers = buffers
        self.room = room  # It shrinks as it is used.

    def pack(self, value: object) -> Packet:
        views: list[pickle.PickleBuffer] = []
        stream = io.BytesIO()
        pickler = pickle.Pickler(stream, protocol=5, buffer_callback=views.append)
        pickler.dispatch_table = {**copyreg.dispatch_table, memoryview: _reduce_view}
        pickler.dump(value)
        return [self._store(stream.getbuffer()), *(self._store(each.raw()) for each in views)]

    def unpack(self, packet: Packet) -> Any:
        pickled, *views = map(self._load, packet)
        return pickle.loads(pickled, buffers=views)

    def _store(self, data: memoryview) -> Stored:
        if self._buffers and (shared := self._buffers.place_of(data)):
            return shared
        if self._file is None or not _LEAST_SHARED <= len(data) <= len(self.room):
            return bytes(data)
        place = self.room[: len(data)]
        is_written = self._file.try_to_write(data, place)
        if not is_written:
            return bytes(data)
        self.room = self.room[len(data) :]
        return place

    def _load(self, stored: Stored) -> bytes | memoryview:
        if isinstance(stored, bytes):
            return stored
        if isinstance(stored, slice):
            assert self._buffers is not None
            return self._buffers.at(stored)
        assert self._file is not None
        return self._file.view(stored)


def _reduce_view(view: memoryview) -> tuple[Any, ...]:
    return memoryview, (pickle.PickleBuffer(view),)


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
            size += sum(len(part) for part in results[-1] if not isinstance(part, slice))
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
