cimport cython

from tetrisbatch._engine.table cimport Index, Text

ctypedef unsigned char* Codes

cdef enum:
    LAST = 0x80  # marks the code that ends its line
    OVERREAD = 32


@cython.final
cdef class Scanner:
    cdef unsigned char early_letters[32]
    cdef unsigned char late_letters[32]
    cdef unsigned char delimiters[32]
    cdef unsigned char picks[2][256][8]

    cdef Index scan(self, Text text, Index size, Codes codes) noexcept nogil
