from tetrisbatch._engine.scalar cimport ScalarEngine
from tetrisbatch._engine.scanner cimport Scanner
from tetrisbatch._engine.table cimport Index, Text

cdef enum:
    PRINTED = 1000  # heights below this are printed from a table


cdef class VectorEngine(ScalarEngine):
    cdef Scanner scanner
    cdef public list players
    cdef unsigned char* codes
    cdef unsigned char* heights
    cdef unsigned char* respelt
    cdef unsigned char spellings[256][4]
    cdef unsigned char printed[PRINTED][8]  # the digits, a newline, and last of all their count
    cdef readonly Index lines_in_lanes

    cdef int play_block(self, Text text, Index size) except -1
