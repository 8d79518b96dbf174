cimport cython
from libc.stdint cimport uint64_t

from tetrisbatch.fillit._cells cimport Cells

cdef extern from *:
    """
    #include <sys/mman.h>
    #ifdef MADV_HUGEPAGE
    #define prefer_huge_pages(at, size) madvise((void *)((size_t)(at) & -4096), size, MADV_HUGEPAGE)
    #else
    #define prefer_huge_pages(at, size)
    #endif
    """
    void prefer_huge_pages(void* start, size_t size)  # only a hint, and only on Linux

ctypedef struct Entry:
    Cells free
    uint64_t key
    int fit  # so many pieces are known to fit
    int too_many  # so many are known not to; 0 in an unused entry

ctypedef Entry* EntryPointer


@cython.final
cdef class Memo:
    cdef Entry* entries
    cdef size_t size, stored
    cdef Entry unknown

    cdef void expect(self, Cells free, uint64_t key) noexcept
    cdef EntryPointer find(self, Cells free, uint64_t key) noexcept
    cdef void record(self, Cells free, uint64_t key, int pieces, bint fit) noexcept
