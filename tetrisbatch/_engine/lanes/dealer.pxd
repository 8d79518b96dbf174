cimport cython

from tetrisbatch._engine.lanes.player cimport Deal, Scanner
from tetrisbatch._engine.reader cimport Reader
from tetrisbatch._engine.table cimport Index, Text

cdef enum:  # bytes of text
    SMALLEST_DEAL = 1024
    LARGEST_DEAL = 1 << 17  # so that they and their tables stay in the L2 cache


@cython.final
cdef class Dealer:
    cdef Reader reader
    cdef str back_end
    cdef bint needs_peak  # If not, the games that a lane finishes get no peak.
    cdef Scanner scanner
    cdef readonly list players  # None until the first block
    cdef Index dropped  # moves of this block that the reader had to play
    cdef readonly Index moves_leapt
    cdef unsigned char* codes
    cdef int* ends
    cdef int* next_end  # of the first line not yet recorded
    cdef bint has_bare_ends  # Some line of this block ends in a code that is no move.
    cdef Deal deal

    cdef int play(self, Text text, Index size) except -1
