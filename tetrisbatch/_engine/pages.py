"""Endless arrays of rows, zero at first, of which only a few pages stay in memory.

The other pages wait in unlinked temporary files, one for each array.
"""

import os

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tetrisbatch._engine.pages import LEVELS, SHORTCUTS, shortcut
from cython.cimports.tetrisbatch._engine.table import Index, Row, RowPointer


class Pages:
    """Up to LEVELS arrays, reached through `entry` in pages.pxd."""

    def __init__(self, width: int, page_bits: int, resident_limit: int) -> None:
        self.page_bits = page_bits
        self.resident_limit = resident_limit
        self.stored_size = (width + 7) // 8  # a row on disk takes only the bytes that it needs
        self.resident = {}  # each page's key, oldest first, and where it starts in `memory`
        self.files = {}
        size: Index = cython.sizeof(Row) * resident_limit << page_bits
        self.memory = cython.cast(RowPointer, malloc(size))
        if not self.memory:
            raise MemoryError
        slot: cython.int
        for slot in range(SHORTCUTS):
            self.shortcut_keys[slot] = -1

    def __dealloc__(self) -> None:
        free(self.memory)

    def close(self) -> None:
        while self.files:
            self.files.popitem()[1].close()

    def fetch(self, key: Index) -> cython.int:
        """Bring a page into memory, and make a shortcut to it."""
        start: Index = self.resident.get(key, -1)
        if start < 0:
            PyErr_CheckSignals()  # one search can run through gigabytes of pages
            start = len(self.resident) << self.page_bits
            try:
                if len(self.resident) == self.resident_limit:
                    oldest = next(iter(self.resident))
                    start = self.resident.pop(oldest)
                    _evict(self, oldest, self.memory + start)
                _load(self, key, self.memory + start)
            except OSError as error:
                cause = f"cannot keep a tall stack here: {error.strerror} (TMPDIR sets the place)"
                raise OSError(error.errno, cause, _directory()) from None
            self.resident[key] = start
        self.shortcut_keys[shortcut(key)] = key
        self.shortcuts[shortcut(key)] = self.memory + start
        return 0


@cython.cfunc
def _evict(pages: Pages, key: Index, rows: RowPointer) -> None:
    if pages.shortcut_keys[shortcut(key)] == key:
        pages.shortcut_keys[shortcut(key)] = -1
    packed: cython.p_char = cython.cast(cython.p_char, rows)
    size: Index = pages.stored_size
    index: Index
    for index in range(1 << pages.page_bits):
        # In place: on a little-endian CPU, the next row overwrites this one's unused bytes.
        row: Row = rows[index]
        memcpy(packed + index * size, cython.address(row), cython.sizeof(Row))
    if key % LEVELS not in pages.files:
        import tempfile

        pages.files[key % LEVELS] = tempfile.TemporaryFile(dir=_directory(), buffering=0)  # noqa: SIM115
    size <<= pages.page_bits
    written: Index = 0
    while written < size:
        place = key // LEVELS * size + written
        written += os.pwrite(pages.files[key % LEVELS].fileno(), packed[written:size], place)


@cython.cfunc
def _load(pages: Pages, key: Index, rows: RowPointer) -> None:
    memset(rows, 0, cython.sizeof(Row) << pages.page_bits)
    if key % LEVELS in pages.files:
        size: Index = pages.stored_size << pages.page_bits
        stored: bytes = os.pread(pages.files[key % LEVELS].fileno(), size, key // LEVELS * size)
        packed: cython.p_char = stored
        index: Index
        for index in range(len(stored) // pages.stored_size):
            memcpy(rows + index, packed + index * pages.stored_size, pages.stored_size)


def _directory() -> str:
    return os.environ.get("TMPDIR") or "/var/tmp"  # /tmp is often memory
