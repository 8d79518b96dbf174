from tetrisbatch._engine.flat cimport FlatWell
from tetrisbatch._engine.lanes.batch cimport WIDTH
from tetrisbatch._engine.table cimport Index, Row, Text

cdef struct Skip:  # It describes `count` moves that were skipped.
    Index tops[WIDTH + 3]  # These are the well's before those moves, with room for a loop over 4.
    Index count
    Index unfilled  # This is the well's `unfilled` before them.


cdef class LazyWell(FlatWell):
    cdef unsigned char* backlog  # It holds codes that were skipped, then their `Skip`, and so on.
    cdef Index backlog_size, backlog_room
    cdef Index unfilled  # The rows from 1 up to this one may lack the cells of skipped moves.

    cdef int skip(self, Text codes, Index count, Index* tops) except -1
    cdef void fill_from(self, Index lowest) noexcept
    cdef Row row(self, Index y) noexcept
    cdef void empty(self) noexcept
