cimport cython

from tetrisbatch._engine.table cimport Index

cdef enum:
    BAD = -1  # It stands in every column of a bad line.


@cython.final
cdef class Records:
    cdef Index* cells  # The columns lie one after another, each with `room` cells.
    cdef Index count, room
    # Hot loops use these shortcuts into `cells`.
    cdef Index* height
    cdef Index* cleared
    cdef Index* moves
    cdef Index* peak
    cdef public list bad_moves

    cpdef int mark_bad(self, Index row) except -1
    cdef Index* column_at(self, Index index) noexcept
    cdef int reserve(self, Index more) except -1


cdef void copy_record(Records source, Index source_row, Records target, Index row) noexcept
