cimport cython
from libc.stdint cimport uint64_t

from tetrisbatch.fillit._cells cimport Cells
from tetrisbatch.fillit._memo cimport Memo
from tetrisbatch.fillit._stock cimport Kinds, Stock

cpdef enum:  # what a search answers
    NO
    YES
    OUT_OF_STEPS


@cython.final
cdef class Budget:
    cdef long long steps

    cdef int spend(self) except -1


@cython.final
cdef class Capacity:
    cdef Stock stock
    cdef Budget budget
    cdef Memo memo
    cdef Kinds plentiful
    cdef int scan

    cdef void prepare(self, int scan) noexcept
    cdef int ask(self, Cells free) except -1
    cdef int _holds(self, int pieces, uint64_t key, Cells free, Cells uncovered) except -1
