from tetrisbatch._engine.lanes cimport LanePlayer
from tetrisbatch._engine.table cimport MovePointer


cdef class WindowPlayer(LanePlayer):
    cdef unsigned char entries[256][16]

    cdef void learn(self, int piece, MovePointer move) noexcept
    cdef void play(self, unsigned char* heights) noexcept nogil
