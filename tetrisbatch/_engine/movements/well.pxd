cimport cython

from tetrisbatch._engine.table cimport COLUMNS, SIDE, Index


@cython.final
cdef class Piece:
    cdef unsigned char letter
    cdef Index width, height, cell_count
    cdef Index xs[SIDE * SIDE]
    cdef Index ys[SIDE * SIDE]


@cython.final
cdef class LetterWell:
    cdef Index width
    cdef unsigned char* cells  # The columns lie one after another, each with `room` cells.
    cdef Index room
    cdef Index tops[COLUMNS]  # Each is the number of rows up to and including a column's top cell.
    cdef Index height, cleared, peak
    cdef readonly Index cell_count
    cdef list written_rows  # These are the rows as text, when they were last asked for.
    cdef Index unchanged_rows  # So many of those, from the floor up, are still true.

    cdef void empty(self) noexcept
    cdef bint fits(self, Piece piece, Index column, Index row) noexcept
    cdef Index landing(self, Piece piece, Index column, Index start) noexcept
    cdef int lay(self, Piece piece, Index column, Index row) except -1
    cdef list rows(self)
