# cython: auto_pickle=False, binding=False, cdivision=True
"""The states that have failed.

A hash only picks the slot. The whole state is kept and compared, so a collision can cost time but
never change an answer.
"""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import calloc
from cython.cimports.libc.stdlib import free as release
from cython.cimports.tetrisbatch.fillit._cells import Cells, hash_cells
from cython.cimports.tetrisbatch.fillit._memo import Entry, EntryPointer, prefer_huge_pages

# It starts small because clearing a large table takes longer than most puzzles do.
FIRST_SIZE = cython.declare(cython.size_t, 1 << 8)
HUGE_SIZE = cython.declare(cython.size_t, 1 << 16)
LAST_SIZE = cython.declare(cython.size_t, 1 << 20)


class Memo:
    def __init__(self) -> None:
        self.size = FIRST_SIZE
        self.entries = cython.cast(EntryPointer, calloc(self.size, cython.sizeof(Entry)))
        if not self.entries:
            raise MemoryError

    def __dealloc__(self) -> None:
        release(self.entries)

    def slot(self, free: Cells, code: uint64_t) -> EntryPointer:
        """Return this state's entry, which may hold another, and is valid until the next `add`."""
        return self.entries + (hash_cells(free, code) & (self.size - 1))

    def add(
        self, free: Cells, code: uint64_t, half: cython.int, allowance: cython.int
    ) -> cython.void:
        self.stored += 1
        if self.stored > self.size // 2 and self.size < LAST_SIZE:
            _grow(self)
        entry: EntryPointer = self.slot(free, code)
        entry.free, entry.code, entry.half, entry.allowance = free, code, half, allowance


@cython.cfunc
@cython.exceptval(check=False)
def _grow(memo: Memo) -> cython.void:
    old: EntryPointer = memo.entries
    old_size: cython.size_t = memo.size
    new: EntryPointer = cython.cast(EntryPointer, calloc(4 * old_size, cython.sizeof(Entry)))
    if not new:  # The search is slower with a small memo, but as right.
        memo.stored = 0
        return
    memo.entries, memo.size = new, 4 * old_size
    if memo.size >= HUGE_SIZE:  # Finding an entry's page would cost more than reading it.
        prefer_huge_pages(new, memo.size * cython.sizeof(Entry))
    n: cython.size_t
    for n in range(old_size):
        if old[n].code:
            memo.slot(old[n].free, old[n].code)[0] = old[n]
    release(old)
