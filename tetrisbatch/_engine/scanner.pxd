cimport cython

from tetrisbatch._engine.table cimport Index, Text

cdef enum:
    LAST = 0x80  # marks the code that ends its line
    OVERREAD = 32


@cython.final
cdef class Scanner:
    cdef unsigned char letters[2][32]  # A to O, and P to Z
    cdef unsigned char delimiters[32]
    cdef unsigned char thirds[3][3][32]
    cdef unsigned char picks[2][256][8]

    cdef Index scan(self, Text text, Index size, unsigned char* codes) noexcept nogil
