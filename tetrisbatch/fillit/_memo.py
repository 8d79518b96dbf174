# cython: binding=False, infer_types=True
"""A hash table of bounded size, from a frontier and a stock's code to a number.

The whole key is kept and compared, so a collision can cost time but never change an answer.
The search keeps its dead ends in one, with no use for the number. A strip keeps its nodes' numbers
in one, with no use for the code.
"""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import calloc
from cython.cimports.libc.stdlib import free as release
from cython.cimports.libc.string import memset
from cython.cimports.tetrisbatch.fillit._cells import SPAN, Frontier, Window
from cython.cimports.tetrisbatch.fillit._memo import Entry, EntryPointer

# It starts small because clearing a large table takes longer than most questions do.
FIRST_SIZE = cython.declare(cython.size_t, 1 << 9)
LAST_SIZE = cython.declare(cython.size_t, 1 << 19)
# This is 2^64 divided by the golden ratio. Multiplying by it spreads each bit over the higher ones.
SPREAD = cython.declare(uint64_t, 0x9E3779B97F4A7C15)


class Memo:
    def __init__(self) -> None:
        self.entries = _unused_entries(FIRST_SIZE)
        self.size = FIRST_SIZE

    def __dealloc__(self) -> None:
        release(self.entries)

    def find(self, frontier: Frontier, stock_code: cython.uint) -> EntryPointer:
        """Return the key's entry, which is valid until the next `add`, or NULL if it has none."""
        entry: EntryPointer = self._slot(frontier.window, frontier.x + SPAN * stock_code)
        return entry if entry.window else cython.NULL

    def add(self, frontier: Frontier, stock_code: cython.uint, value: cython.int) -> cython.int:
        """Store a new key. The 0 that it returns only tells Cython that nothing was raised."""
        if self.stored == self.size // 2:
            self._make_room()
        entry: Entry = Entry(frontier.window, frontier.x + SPAN * stock_code, value)
        self._slot(entry.window, entry.column_and_stock)[0] = entry
        self.stored += 1
        return 0

    def _slot(self, window: Window, column_and_stock: cython.uint) -> EntryPointer:
        """Return the entry that has this key, or else the unused one that would get it."""
        mixed: uint64_t = (window + column_and_stock * SPREAD) * SPREAD
        index: cython.size_t = (mixed ^ mixed >> 32) * SPREAD >> 32
        while True:
            entry: EntryPointer = self.entries + (index & (self.size - 1))
            if not entry.window:
                return entry
            if entry.window == window and entry.column_and_stock == column_and_stock:
                return entry
            index += 1

    def _make_room(self) -> cython.int:
        """Grow, or at the last size forget everything."""
        if self.size == LAST_SIZE:
            memset(self.entries, 0, self.size * cython.sizeof(Entry))
            self.stored = 0
            return 0
        old: EntryPointer = self.entries
        old_size: cython.size_t = self.size
        self.entries = _unused_entries(4 * old_size)
        self.size = 4 * old_size
        for n in range(old_size):
            if old[n].window:
                self._slot(old[n].window, old[n].column_and_stock)[0] = old[n]
        release(old)
        return 0


@cython.cfunc
def _unused_entries(count: cython.size_t) -> EntryPointer:
    entries: EntryPointer = cython.cast(EntryPointer, calloc(count, cython.sizeof(Entry)))
    if not entries:
        raise MemoryError
    return entries
