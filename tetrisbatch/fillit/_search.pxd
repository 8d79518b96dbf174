cimport cython

from tetrisbatch.fillit._cells cimport Cells
from tetrisbatch.fillit._memo cimport Memo
from tetrisbatch.fillit._stock cimport Move, Stock

cdef enum:  # A search gives one of these answers.
    NO
    YES
    OUT_OF_STEPS

ctypedef struct State:
    Cells free
    Cells gaps  # These cells were left empty since the attempt began.
    Move move  # This move led here.
    int spare  # So many free cells will stay empty.
    int allowance  # So many of those may lie in the half.
    int score  # Of several states, the one with the highest score is tried first.

ctypedef State* StatePointer


@cython.final
cdef class Search:
    cdef list shapes
    cdef Stock stock
    cdef Memo dead_ends
    cdef Cells free, half
    cdef State* states
    cdef int wall, half_code, allowance
    cdef long long last_step
    cdef readonly long long steps
    cdef readonly list packing

    cdef Cells _last_gap(self, Cells free) noexcept
    cdef bint _survey(self, StatePointer state) noexcept
    cdef int _branch(self, StatePointer state, StatePointer children) noexcept
    cdef bint _has_failed(self, StatePointer state) noexcept
    cdef int _explore(self, StatePointer state, StatePointer children) except -1
