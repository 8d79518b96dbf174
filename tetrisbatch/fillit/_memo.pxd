cimport cython

from tetrisbatch.fillit._cells cimport Frontier, Window

ctypedef struct Entry:
    Window window  # This is empty only in an unused entry.
    unsigned int column_and_stock  # The frontier's x has 4 bits, and the stock's code the rest.
    int value

ctypedef Entry* EntryPointer


@cython.final
cdef class Memo:
    cdef Entry* entries
    cdef size_t size, stored

    cdef EntryPointer find(self, Frontier frontier, unsigned int stock_code) noexcept
    cdef int add(self, Frontier frontier, unsigned int stock_code, int value) except -1
    cdef EntryPointer _slot(self, Window window, unsigned int column_and_stock) noexcept
    cdef int _make_room(self) except -1
