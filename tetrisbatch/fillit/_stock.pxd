cimport cython
from libc.stdint cimport uint64_t

from tetrisbatch.fillit._cells cimport Canvas, Cells

cdef enum:
    KINDS = 19
    MOST_MOVES = 4 * KINDS + 1
    GAP = -1  # the kind of the move that leaves a cell empty

cdef enum:  # a scan is a sum of these; 0 is reading order
    FROM_RIGHT = 1
    FROM_BOTTOM = 2
    BY_COLUMNS = 4

ctypedef unsigned int Kinds  # bit k stands for kind k

ctypedef struct Move:
    int kind
    int place

ctypedef struct Kind:
    int x[4]
    int y[4]
    Canvas drawing
    Cells allowed  # the places that are inside the square and not refuted
    Canvas places  # scratch
    int count
    uint64_t unit  # what one piece adds to the stock's code

ctypedef struct Coverage:
    Cells over[4]  # over[n]: the cells that more than n placements cover

ctypedef Kind* KindPointer
ctypedef Move* MovePointer
ctypedef Coverage* CoveragePointer


@cython.final
cdef class Stock:
    cdef Kind kinds[KINDS]
    cdef Kinds remaining
    cdef int pieces
    cdef bint all_fit
    cdef uint64_t code
    cdef Cells square
    cdef Canvas scratch, row, column

    cdef void add(self, int kind, int count) noexcept
    cdef Cells cells_of(self, Move move) noexcept
    cdef Cells places(self, int kind, Cells free) noexcept
    cdef Cells coverable(self, Cells free) noexcept
    cdef void count_coverage(self, Cells free, CoveragePointer coverage) noexcept
    cdef int first_cell(self, Cells cells, int scan) noexcept
    cdef int list_moves(self, int cell, Cells free, Cells gaps, MovePointer moves) noexcept
