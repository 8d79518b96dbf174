cimport cython
from libc.stdint cimport uint64_t

from tetrisbatch.fillit._cells cimport Cells

cdef extern from "_system.h":
    void prefer_huge_pages(void* start, size_t size)  # This is only a hint, and only on Linux.

ctypedef struct Entry:
    Cells free
    uint64_t code  # This is the stock's code, which is 0 in an unused entry.
    int half, allowance  # There is no packing with at most so many gaps in that half.

ctypedef Entry* EntryPointer


@cython.final
cdef class Memo:
    cdef Entry* entries
    cdef size_t size, stored

    cdef EntryPointer slot(self, Cells free, uint64_t code) noexcept
    cdef void add(self, Cells free, uint64_t code, int half, int allowance) noexcept
