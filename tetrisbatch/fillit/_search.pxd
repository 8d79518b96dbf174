cimport cython

from tetrisbatch.fillit._bound cimport Bound
from tetrisbatch.fillit._cells cimport Frontier
from tetrisbatch.fillit._memo cimport Memo
from tetrisbatch.fillit._position cimport KINDS
from tetrisbatch.fillit._question cimport PlacementPointer, Question

cdef enum:  # A search gives one of these answers.
    NO
    YES
    OUT_OF_STEPS

cdef enum:
    STEPS_PER_HEARTBEAT = 1 << 15

ctypedef struct Move:
    PlacementPointer placement
    double promise  # The move with the most is tried first.

ctypedef Move* MovePointer


@cython.final
cdef class Search:
    cdef Question question
    cdef Bound bound
    cdef Memo dead_ends
    cdef object heartbeat
    cdef int counts[KINDS]  # This is the stock: what remains of each kind.
    cdef unsigned int units[KINDS]  # One piece of the kind adds this to the stock's code.
    cdef int gaps_x, gaps_y  # These are as in the question, for the gaps that remain.
    cdef double step_limit  # The attempt gives up when `steps` reaches this.
    cdef readonly long long steps
    cdef readonly set packing

    cdef int _explore(self, Frontier frontier, unsigned int stock_code) except -1
    cdef int _list_moves(self, Frontier frontier, MovePointer moves) noexcept
    cdef int _rank_by_bound(
        self, Bound bound, Frontier frontier, MovePointer moves, int count
    ) except -1
    cdef int _rank_by_waste(self, Frontier frontier, MovePointer moves, int count) noexcept
    cdef void _add_to_stock(self, PlacementPointer placement, int count) noexcept
    cdef int _add_to_packing(self, PlacementPointer placement) except -1
