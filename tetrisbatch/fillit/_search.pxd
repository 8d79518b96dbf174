cimport cython

from tetrisbatch.fillit._capacity cimport Budget, Capacity
from tetrisbatch.fillit._cells cimport Cells
from tetrisbatch.fillit._memo cimport Memo
from tetrisbatch.fillit._stock cimport Move, Stock

ctypedef struct State:
    Cells free
    Cells may_be_gap
    Cells choices  # the cells of which one is decided next
    Move move  # what led here
    int spare  # free cells that will stay empty
    int gap_x, gap_y  # the sums of their coordinates, modulo 4
    int promise  # which of several states to try first

ctypedef State* StatePointer


@cython.final
cdef class Search:
    cdef list shapes
    cdef Stock stock
    cdef Memo dead_ends
    cdef Budget budget
    cdef Capacity capacity
    cdef Cells free
    cdef Cells lattices[4][4]
    cdef State* states
    cdef int scan
    cdef bint sweep
    cdef readonly double progress
    cdef readonly list packing

    cdef void _describe(self, StatePointer state) noexcept
    cdef bint _survey(self, StatePointer state) noexcept
    cdef int _branch(self, StatePointer state, Cells uncovered, StatePointer children) except -1
    cdef int _explore(
        self, StatePointer state, Cells uncovered, StatePointer children, double share
    ) except -1
