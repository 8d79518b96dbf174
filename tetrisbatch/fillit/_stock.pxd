cimport cython
from libc.stdint cimport uint64_t

from tetrisbatch.fillit._cells cimport Canvas, Cells

cdef enum:
    SCOUT = 19  # This kind comes after the 19 shapes: see `Search.send_scout`.
    KINDS = SCOUT + 1
    MOST_MOVES = 4 * KINDS + 1
    GAP = -1  # A move of this kind leaves a cell empty.

cdef enum:  # These are the square's walls.
    TOP
    BOTTOM
    LEFT
    RIGHT

ctypedef unsigned int Kinds  # Bit k stands for kind k.

ctypedef struct Move:
    int kind
    int place

ctypedef struct Kind:
    int x[4]
    int y[4]
    Canvas drawing
    Cells allowed  # These places are inside the square, and not refuted.
    Canvas places  # `_draw_places` leaves here the places where the kind fits.
    int count
    int x_sum, y_sum  # These add up the coordinates of its four cells.
    uint64_t unit  # One piece adds this to the stock's code.

ctypedef Kind* KindPointer
ctypedef Move* MovePointer


@cython.final
cdef class Stock:
    cdef Kind kinds[KINDS]
    cdef Kinds remaining
    cdef int pieces, x_sum, y_sum
    cdef int scouted  # The scout came from this kind.
    cdef uint64_t code
    cdef Canvas scratch, column

    cdef void add(self, int kind, int count) noexcept
    cdef Cells cells_of(self, Move move) noexcept
    cdef Cells places(self, int kind, Cells free) noexcept
    cdef Cells coverable(self, Cells free) noexcept
    cdef Cells tightest(self, Cells cells, Cells free, Cells may_be_gap) noexcept
    cdef int first_cell(self, Cells cells, int wall) noexcept
    cdef int list_moves(self, int cell, Cells gaps, MovePointer moves) noexcept
