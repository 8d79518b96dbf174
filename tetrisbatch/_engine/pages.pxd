from tetrisbatch._engine.table cimport Index, Row, RowPointer

cdef enum:
    LEVELS = 16
    SHORTCUT_BITS = 11
    SHORTCUTS = 1 << SHORTCUT_BITS
    NO_PAGE = -1  # This is the key of a shortcut that leads nowhere.


cdef class Pages:
    # A page's *key* is its number times LEVELS, plus its level. The shortcuts are a small cache
    # in front of `resident`, which spares most calls of `entry` a look into that dict.
    cdef Index shortcut_keys[SHORTCUTS]
    cdef RowPointer shortcuts[SHORTCUTS]
    cdef int page_bits, stored_size
    cdef Index resident_limit
    cdef Row* memory
    cdef dict resident, files

    cdef int fetch(self, Index key) except -1


cdef inline RowPointer entry(Pages pages, int level, Index index) except NULL:
    """Return a pointer to an entry, good until the next call. It is here so as to be inlined."""
    cdef Index key = (index >> pages.page_bits) * LEVELS + level
    if pages.shortcut_keys[shortcut(key)] != key:
        pages.fetch(key)
    return pages.shortcuts[shortcut(key)] + (index & ((1 << pages.page_bits) - 1))


cdef inline size_t shortcut(Index key) noexcept:
    """Return the place of a key's shortcut, by Fibonacci hashing."""
    return (<Row>key * 0x9E3779B97F4A7C15ULL) >> (64 - SHORTCUT_BITS)
