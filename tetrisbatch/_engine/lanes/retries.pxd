cimport cython

from tetrisbatch._engine.lanes.batch cimport Batch
from tetrisbatch._engine.lanes.kernel cimport Kernel
from tetrisbatch._engine.reader cimport Reader
from tetrisbatch._engine.records cimport Records
from tetrisbatch._engine.table cimport Index, Text


@cython.final
cdef class Retries:
    cdef Kernel kernel
    cdef readonly Batch batch
    cdef Reader reader
    cdef int* rows  # Each game's record belongs in this row of the dispatcher's records.

    cdef void add(self, Text codes, Index count, Records records) noexcept
    cdef double play(self, Records records, bint needs_peak) except -1
