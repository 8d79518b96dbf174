"""The file in memory that carries bulk between the parent and its workers.

Each pending call has a *slot* in it. To map a result and let go of it again costs more than to
write it out, so the start of the first few slots stays mapped. More cannot, as mapped pages count
as the memory of every process that has touched them.
"""

import os

from tetrisbatch import _system

SLOT_SIZE = 1 << 25  # Only the bytes that are in use take memory.
MAPPED_SLOTS = 8
MAPPED_OF_A_SLOT = 1 << 22


class SlotFile:
    """Each process has its own, on a descriptor of the same file."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._mapped = _system.map_memory_file(descriptor, MAPPED_SLOTS * SLOT_SIZE)

    def try_to_write(self, data: memoryview, place: range) -> bool:
        if self._is_mapped(place):
            self._mapped[place.start : place.stop] = data
            return True
        try:
            return os.pwrite(self._descriptor, data, place.start) == len(data)
        except OSError:  # `ulimit -f` holds for files in memory too.
            return False

    def view(self, place: range) -> memoryview:
        if self._is_mapped(place):
            return self._mapped[place.start : place.stop]
        return _system.view_of_file(self._descriptor, place.start, place.stop)

    def _is_mapped(self, place: range) -> bool:
        end_in_slot = place.start % SLOT_SIZE + len(place)
        return place.stop <= len(self._mapped) and end_in_slot <= MAPPED_OF_A_SLOT
