cimport cython

from tetrisbatch._engine.flat cimport FlatWell
from tetrisbatch._engine.pages cimport Pages
from tetrisbatch._engine.table cimport COLUMNS, SIDE, Index, MovePointer, Row

cdef enum:
    GROUP_BITS = 3
    GROUP = 1 << GROUP_BITS


@cython.final
cdef class TallWell:
    cdef Pages pages
    cdef Index tops[COLUMNS]
    cdef Index places[SIDE]
    cdef Index height, cleared, last_row, last_summarised
    cdef Row full_row

    cdef int drop(self, MovePointer move) except -1
