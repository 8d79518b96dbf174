cimport cython

from tetrisbatch._engine.pages cimport Pages
from tetrisbatch._engine.table cimport COLUMNS, SIDE, Index, MoveTable, Row, Text

cdef enum:
    GROUP_BITS = 3
    GROUP = 1 << GROUP_BITS

cdef struct Gap:  # It stands for the rows strictly between these two.
    Index low, high


@cython.final
cdef class TallWell(Pages):
    cdef MoveTable table
    cdef Row full_row
    cdef Index tops[COLUMNS + SIDE]
    cdef Index height, cleared, last_row  # `last_row` is the index of the highest live row.
    cdef Index highest_at_clear  # This is the greatest height at which the stack has lost a row.
    cdef Index plain_from  # No row from here up has been cleared or summarised.
    cdef Gap near  # A small piece that rests on one of these rows lands in `near_rows`.
    cdef Row* near_rows  # It is the top page, offset so that a row's own index reaches that row.
    cdef Index places[SIDE]  # These are the rows of the piece being dropped.
    # The latest gaps seen spare most searches, as games come back to the same places.
    cdef Gap dead  # These rows are cleared.
    cdef Gap holes[COLUMNS]  # These rows have no cell in that column.

    cdef Index peak(self) noexcept
    cdef int play_codes(self, Text codes, Index count) except -1
