cimport cython
from libc.stdint cimport uint32_t

from tetrisbatch._engine.table cimport Index, MovePointer, Text

ctypedef uint32_t* Heights

cdef enum:
    LANES = 8
    WIDTH = 10
    LOST = 1 << 29  # set in the height of a game that needed a row below its window


@cython.final
cdef class LanePlayer:
    cdef unsigned char entries[256][16]

    cdef void learn(self, int code, MovePointer move) noexcept
    cdef void play(self, Text* runs, Index steps, Heights heights) noexcept nogil
