from libc.stdint cimport uint64_t
from libc.string cimport memcpy

cdef enum:
    TABLED = 1000  # Numbers below this are written from a table.
    LONGEST_NUMBER = 32  # So many bytes hold a number, its LF, and what a store may overwrite.


cdef class TextSink:
    cdef bytearray text
    cdef readonly Py_ssize_t size
    cdef const unsigned char* digits
    # The last long number's thousands are kept, as line numbers share theirs.
    cdef uint64_t thousands
    cdef char thousands_text[LONGEST_NUMBER]
    cdef int thousands_length

    cdef char* room(self, Py_ssize_t more) except NULL
    cdef void written(self, char* cursor) noexcept
    cdef char* long_number(self, char* cursor, uint64_t number) noexcept


cdef inline char* put(TextSink to, const unsigned char* digits, char* cursor, uint64_t number) noexcept:
    """Write a number and an LF, and return their end. It stands here so that it is inlined."""
    if number >= TABLED:
        return to.long_number(cursor, number)
    cdef int length = digits[8 * number + 7]  # A load after the store might have to wait for it.
    memcpy(cursor, digits + 8 * number, 4)
    return cursor + length
