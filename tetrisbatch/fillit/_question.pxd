cimport cython

from tetrisbatch.fillit._cells cimport CELLS, Cells, CellsPointer, Window
from tetrisbatch.fillit._position cimport KINDS, Position

cdef enum:
    MOST_PLACEMENTS = CELLS * KINDS

ctypedef struct Placement:
    Window cells  # The window starts at column x.
    int kind
    short x, y  # This is the place.

ctypedef struct Stamp:  # This is a kind's shape, ready to be shifted onto any first cell.
    int kind
    int drop  # The first cell is in the piece's left column, so many rows below its top row.
    Window cells  # Here the first cell is bit 0, so shifting by y puts that cell in row y.

ctypedef Placement* PlacementPointer


@cython.final
cdef class Question:
    cdef Position position
    cdef Cells free  # These are the position's free cells that some piece can cover.
    cdef int area  # There are so many of them.
    cdef int counts[KINDS]  # This is the stock, with the gaps.
    cdef int gaps_x, gaps_y  # Modulo 4, the x and the y of all gaps must add up to these.
    cdef bint is_hopeless  # Counting alone shows that the rest does not fit.
    cdef int kind_count  # So many kinds have pieces left.
    cdef Placement* placements
    cdef int placement_count
    cdef int starts[CELLS + 1]  # The placements from starts[n] to starts[n + 1] begin on cell n.

    cdef void _find_coverable_cells(self, CellsPointer places) noexcept
    cdef void _count_gaps(self) noexcept
    cdef void _list_placements(self, CellsPointer places) noexcept
