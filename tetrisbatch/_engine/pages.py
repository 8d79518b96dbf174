"""Endless arrays of rows, zero at first, of which only a few pages stay in memory.

The other pages wait in unlinked temporary files, one for each array.
"""

import os

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tetrisbatch._engine.pages import LEVELS, SHORTCUTS, shortcut
from cython.cimports.tetrisbatch._engine.table import Index, Row, RowPointer


class Pages:
    """Up to LEVELS arrays, reached through `entry` in pages.pxd."""

    def __init__(self, width: int, page_bits: int, resident_limit: int) -> None:
        self.page_bits = page_bits
        self.resident_limit = resident_limit
        self.stored_size = (width + 7) // 8  # a row on disk takes only the bytes that it needs
        self.resident = {}  # oldest first
        self.files = {}
        for slot in range(SHORTCUTS):
            self.shortcut_keys[slot] = -1

    def close(self) -> None:
        while self.files:
            self.files.popitem()[1].close()

    def fetch(self, key: Index) -> cython.int:
        """Bring a page into memory, and make a shortcut to it."""
        if key not in self.resident:
            PyErr_CheckSignals()  # one search can run through gigabytes of pages
            try:
                if len(self.resident) >= self.resident_limit:
                    page = _evict(self, next(iter(self.resident)))
                else:
                    page = bytearray(cython.sizeof(Row) << self.page_bits)
                _load(self, key, _rows(page))
                self.resident[key] = page
            except OSError as error:
                cause = f"cannot keep a tall stack here: {error.strerror} (TMPDIR sets the place)"
                raise OSError(error.errno, cause, _directory()) from None
        self.shortcut_keys[shortcut(key)] = key
        self.shortcuts[shortcut(key)] = _rows(self.resident[key])
        return 0


@cython.cfunc
def _evict(pages: Pages, key: Index) -> bytearray:
    """Write a page out, and return its memory for reuse."""
    if pages.shortcut_keys[shortcut(key)] == key:
        pages.shortcut_keys[shortcut(key)] = -1
    page: bytearray = pages.resident.pop(key)
    rows: RowPointer = _rows(page)
    packed: cython.p_char = page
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
    written = 0
    while written < size:
        place = key // LEVELS * size + written
        written += os.pwrite(pages.files[key % LEVELS].fileno(), page[written:size], place)
    return page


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


@cython.cfunc
def _rows(page: bytearray) -> RowPointer:
    return cython.cast(RowPointer, cython.cast(cython.p_char, page))


def _directory() -> str:
    return os.environ.get("TMPDIR") or "/var/tmp"  # /tmp is often memory
