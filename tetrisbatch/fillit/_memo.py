# cython: auto_pickle=False, binding=False, cdivision=True
"""What is known of each state so far: how many pieces fit on its free cells, and how many not.

A hash only picks the slot. The whole state is kept and compared, so a collision can cost time but
never change an answer.
"""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import calloc
from cython.cimports.libc.stdlib import free as release
from cython.cimports.tetrisbatch.fillit._cells import Cells, hash_cells, prefetch, same
from cython.cimports.tetrisbatch.fillit._memo import Entry, EntryPointer, prefer_huge_pages

# It starts small because clearing a large table takes longer than most puzzles do.
FIRST_SIZE = cython.declare(cython.size_t, 1 << 8)
LAST_SIZE = cython.declare(cython.size_t, 1 << 20)


class Memo:
    def __init__(self) -> None:
        self.unknown.too_many = 1 << 30
        self.size = FIRST_SIZE
        self.entries = cython.cast(EntryPointer, calloc(self.size, cython.sizeof(Entry)))
        if not self.entries:
            raise MemoryError

    def __dealloc__(self) -> None:
        release(self.entries)

    def expect(self, free: Cells, key: uint64_t) -> cython.void:
        """Start fetching a state's entry from memory, ahead of `find`."""
        entry: EntryPointer = _slot(self, free, key)
        prefetch(entry)
        prefetch(cython.address(entry.too_many))

    def find(self, free: Cells, key: uint64_t) -> EntryPointer:
        """The entry is valid until the next `record`."""
        entry: EntryPointer = _slot(self, free, key)
        if entry.key == key and same(entry.free, free):
            return entry
        return cython.address(self.unknown)

    def record(
        self, free: Cells, key: uint64_t, pieces: cython.int, fit: cython.bint
    ) -> cython.void:
        self.stored += 1
        if self.stored > self.size // 2 and self.size < LAST_SIZE:
            _grow(self)
        entry: EntryPointer = _slot(self, free, key)
        entry[0] = self.find(free, key)[0]
        entry.free, entry.key = free, key
        if fit:
            entry.fit = pieces
        else:
            entry.too_many = pieces


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _slot(memo: Memo, free: Cells, key: uint64_t) -> EntryPointer:
    return memo.entries + (hash_cells(free, key) & (memo.size - 1))


@cython.cfunc
@cython.exceptval(check=False)
def _grow(memo: Memo) -> cython.void:
    old: EntryPointer = memo.entries
    old_size: cython.size_t = memo.size
    new: EntryPointer = cython.cast(EntryPointer, calloc(4 * old_size, cython.sizeof(Entry)))
    if not new:  # the search is slower with a small memo, but as right
        memo.stored = 0
        return
    memo.entries, memo.size = new, 4 * old_size
    if memo.size >= LAST_SIZE // 4:  # or finding an entry's page costs more than reading it
        prefer_huge_pages(new, memo.size * cython.sizeof(Entry))
    n: cython.size_t
    for n in range(old_size):
        if old[n].too_many:
            _slot(memo, old[n].free, old[n].key)[0] = old[n]
    release(old)
