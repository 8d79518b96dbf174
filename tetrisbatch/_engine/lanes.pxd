from tetrisbatch._engine.table cimport Index, MovePointer, Text

cdef enum:
    WIDTH = 10
    MOST_LANES = 32
    VECTOR = 32  # bytes


cdef class LanePlayer:
    cdef int lanes
    cdef unsigned int height_mask, lost_from
    cdef double most_lost
    cdef Text runs[MOST_LANES + 1]
    cdef Index steps
    cdef int rest, rest_left

    cdef bint deal(self, unsigned char* codes, Index count) noexcept
    cdef void judge(self, Index lost, Index count) noexcept
    cdef void learn(self, int piece, MovePointer move) noexcept
    cdef void play(self, unsigned char* heights) noexcept nogil
