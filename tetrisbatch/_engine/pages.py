"""Keeps endless arrays of rows, which are zero at first, with only a few pages in memory.

The other pages wait in unlinked temporary files, one for each array.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tetrisbatch._engine.pages import LEVELS, NO_PAGE, SHORTCUTS, shortcut
from cython.cimports.tetrisbatch._engine.table import Index, Row, RowPointer

from tetrisbatch._engine.spill import spill_error
from tetrisbatch._system import spill_directory


class Pages:
    """Holds one array for each of LEVELS levels. `entry`, in pages.pxd, reaches into them."""

    def __init__(self, width: int, page_bits: int, resident_limit: int) -> None:
        self.page_bits = page_bits
        self.resident_limit = resident_limit
        self.stored_size = (width + 7) // 8  # A row on disk takes only the bytes that it needs.
        self.resident = {}  # It gives a page's start in `memory` by its key, oldest page first.
        self.files = {}  # It gives a level's file, once that level has spilled.
        size: Index = (resident_limit << page_bits) * cython.sizeof(Row)
        self.memory = cython.cast(RowPointer, malloc(size))
        if not self.memory:
            raise MemoryError
        slot: cython.int
        for slot in range(SHORTCUTS):
            self.shortcut_keys[slot] = NO_PAGE

    def __dealloc__(self) -> None:
        free(self.memory)

    def close(self) -> None:
        for file in self.files.values():
            file.close()
        self.files.clear()

    def fetch(self, key: Index) -> cython.int:
        """Bring a page into memory, and make a shortcut to it."""
        if key not in self.resident:
            PyErr_CheckSignals()  # One search can run through gigabytes of pages.
            try:
                _make_resident(self, key)
            except OSError as error:
                raise spill_error("a tall stack", error) from None
        start: Index = self.resident[key]
        self.shortcut_keys[shortcut(key)] = key
        self.shortcuts[shortcut(key)] = self.memory + start
        return 0


@cython.cfunc
def _make_resident(pages: Pages, key: Index) -> None:
    """Load a page into free memory, or else in place of the oldest page."""
    start: Index
    if len(pages.resident) < pages.resident_limit:
        start = len(pages.resident) << pages.page_bits
    else:
        oldest = next(iter(pages.resident))
        start = pages.resident.pop(oldest)
        _evict(pages, oldest, pages.memory + start)
    _load(pages, key, pages.memory + start)
    pages.resident[key] = start


@cython.cfunc
def _evict(pages: Pages, key: Index, rows: RowPointer) -> None:
    """Write a page to its level's file. This spoils `rows`."""
    if pages.shortcut_keys[shortcut(key)] == key:
        pages.shortcut_keys[shortcut(key)] = NO_PAGE
    packed: cython.p_char = cython.cast(cython.p_char, rows)
    row_size: Index = pages.stored_size
    index: Index
    for index in range(1 << pages.page_bits):
        # Rows are packed in place: on a little-endian CPU, the next overwrites the unused bytes.
        row: Row = rows[index]
        memcpy(packed + index * row_size, cython.address(row), cython.sizeof(Row))
    page_number, level = divmod(key, LEVELS)
    if level not in pages.files:
        import tempfile  # At the top, it would slow every start.

        pages.files[level] = tempfile.TemporaryFile(dir=spill_directory(), buffering=0)  # noqa: SIM115
    size: Index = row_size << pages.page_bits
    written: Index = 0
    pages.files[level].seek(page_number * size)
    while written < size:
        written += pages.files[level].write(packed[written:size])


@cython.cfunc
def _load(pages: Pages, key: Index, rows: RowPointer) -> None:
    """Read a page into `rows`. A page that was never written is all zeros."""
    memset(rows, 0, cython.sizeof(Row) << pages.page_bits)
    page_number, level = divmod(key, LEVELS)
    if level in pages.files:
        size: Index = pages.stored_size << pages.page_bits
        pages.files[level].seek(page_number * size)
        stored: bytes = pages.files[level].read(size)
        packed: cython.p_char = stored
        index: Index
        for index in range(len(stored) // pages.stored_size):
            memcpy(rows + index, packed + index * pages.stored_size, pages.stored_size)
