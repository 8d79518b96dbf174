from tetrisbatch._engine.lanes cimport VECTOR, LanePlayer
from tetrisbatch._engine.table cimport MovePointer


cdef class SkylinePlayer(LanePlayer):
    cdef unsigned char bottoms[4][VECTOR]
    cdef unsigned char tops[4][VECTOR]

    cdef void learn(self, int piece, MovePointer move) noexcept
    cdef void play(self, unsigned char* heights) noexcept nogil
