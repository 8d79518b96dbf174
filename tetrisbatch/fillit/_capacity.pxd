cimport cython

from tetrisbatch.fillit._cells cimport Cells
from tetrisbatch.fillit._memo cimport Memo
from tetrisbatch.fillit._stock cimport Stock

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
    cdef int scan

    cdef bint is_telling(self) noexcept
    cdef int holds(self, int pieces, Cells free, Cells uncovered) except -1
