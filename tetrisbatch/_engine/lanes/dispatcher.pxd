cimport cython

from tetrisbatch._engine.lanes.batch cimport Batch
from tetrisbatch._engine.lanes.kernel cimport Scanner
from tetrisbatch._engine.lanes.retries cimport Retries
from tetrisbatch._engine.reader cimport Reader
from tetrisbatch._engine.table cimport Index, Text

cdef enum:
    SMALLEST_BLOCK = 1024  # The reader alone is faster on fewer bytes than these.


@cython.final
cdef class Dispatcher:
    cdef Reader reader
    cdef str back_end
    cdef bint needs_peak  # If not, the games that a lane finishes get no peak.
    cdef readonly list kernels  # It is None until they are loaded.
    cdef readonly Scanner scanner
    cdef readonly Batch batch
    cdef readonly Retries retries  # It is None if the deep window does not suit the rules.
    cdef readonly Index moves_replayed  # The reader has played so many of the batches' moves.
    cdef readonly Index moves_skipped  # The guide has skipped so many.

    cdef int play(self, Text text, Index size) except -1
