cimport cython

from tetrisbatch.fillit._cells cimport Cells

cdef enum:  # The puzzle's own kinds, one for each shape, have the numbers 0 to 18.
    SCOUT = 19  # See `Position.with_scout`.
    # A *gap*, a cell that stays empty, is treated as a piece of one cell. It is the last kind, so
    # `range(GAP)` is all the kinds that have four cells.
    GAP = 20
    KINDS = 21

ctypedef struct Kind:
    int x[4]  # These are its four cells, counted from its place.
    int y[4]
    int count  # So many pieces of it remain.
    Cells allowed  # These places have not been ruled out by `Position.refute`.

ctypedef Kind* KindPointer


@cython.final
cdef class Position:
    cdef int side
    cdef Cells free
    cdef Kind kinds[GAP]
    cdef int scouted  # The scout, if there is one, came from this kind.

    cdef Cells open_places(self, int kind) noexcept
    cdef Position _copy(self)
