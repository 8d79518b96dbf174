cimport cython

from tetrisbatch._engine.table cimport COLUMNS, SIDE, Index, MoveTable, Row, Text

cdef struct Leap:  # It describes `count` moves that were put off.
    Index tops[16]  # These are the well's `tops` before those moves.
    Index count
    Index unfilled  # This is the well's `unfilled` before them.


@cython.final
cdef class FlatWell:
    cdef MoveTable table
    cdef Row* rows
    cdef Index tops[COLUMNS + SIDE]
    cdef readonly Index height, cleared
    cdef Index highest_at_clear  # This is the greatest height at which the stack has lost a row.
    cdef readonly Index deepest  # No lower row has mattered since `keep_top`.
    cdef Index ceiling
    cdef Index debt, most_debt  # Debt is the work that clears have taken beyond FAIR_WORK each.
    cdef unsigned char* backlog  # It holds codes that were put off, then their `Leap`, and so on.
    cdef Index backlog_size, backlog_room
    cdef Index unfilled  # No higher row lacks the backlog's cells.
    cdef bint small_pieces  # No piece is over 4 wide or 3 tall.

    cdef Index play_codes(self, Text codes, Index count) noexcept
    cdef Index play_pairs(self, Text text, Index at, Index stop, Index* moves) noexcept
    cpdef Index peak(self) noexcept
    cdef Index lowest_top(self) noexcept
    cdef int put_off(self, Text codes, Index count, Index* tops) except -1
    cdef void catch_up(self, Index lowest) noexcept
    cdef bint outgrown(self) noexcept
    cdef void empty(self) noexcept
