from tetrisbatch._engine.lanes cimport LANES, Heights, LanePlayer
from tetrisbatch._engine.scalar cimport ScalarEngine
from tetrisbatch._engine.scanner cimport Scanner
from tetrisbatch._engine.table cimport Index, Text

cdef enum:
    PRINTED = 1000  # heights below this are printed from a table
    REST_BLOCKS = 16  # left to the scalar engine after a block on which the lanes were wasted


cdef class VectorEngine(ScalarEngine):
    cdef Scanner scanner
    cdef LanePlayer player
    cdef unsigned char* codes
    cdef unsigned char* respelt
    cdef Heights heights
    cdef Text runs[LANES + 1]
    cdef unsigned char spellings[256][4]
    cdef unsigned char printed[PRINTED][8]  # the digits, a newline, and last of all their count
    cdef int resting
    cdef readonly Index lines_in_lanes

    cdef int play_block(self, Text text, Index size) except -1
