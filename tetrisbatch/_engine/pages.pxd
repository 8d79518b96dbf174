from tetrisbatch._engine.table cimport Index, Row, RowPointer

cdef enum:
    LEVELS = 16
    SHORTCUTS = 2048


cdef class Pages:
    cdef Index shortcut_keys[SHORTCUTS]
    cdef RowPointer shortcuts[SHORTCUTS]
    cdef int page_bits, stored_size
    cdef Index resident_limit
    cdef Row* memory
    cdef dict resident, files

    cdef int fetch(self, Index key) except -1


cdef inline RowPointer entry(Pages pages, int level, Index index) except NULL:
    """Where an entry is. The pointer is good until the next call. Here, so that it is inlined."""
    cdef Index key = (index >> pages.page_bits) * LEVELS + level
    if pages.shortcut_keys[shortcut(key)] != key:
        pages.fetch(key)
    return pages.shortcuts[shortcut(key)] + (index & ((1 << pages.page_bits) - 1))


cdef inline size_t shortcut(Index key) noexcept:
    return (<Row>key * 0x9E3779B97F4A7C15ULL) >> 53  # Fibonacci hashing, to 11 bits
