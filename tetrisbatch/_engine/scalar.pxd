from tetrisbatch._engine.flat cimport FlatWell
from tetrisbatch._engine.table cimport Index, MovePointer, MoveTable, Text
from tetrisbatch._engine.tall cimport TallWell

cdef enum:
    BLOCK = 1 << 17  # bytes played at a time, so that they and their tables stay in the L2 cache
    LOOKAHEAD = 64  # bytes that are enough to read a word, or to quote a bad one

cdef enum:  # the kinds of byte
    OTHER, SEPARATOR, LINE_END


cdef class ScalarEngine:
    cdef MoveTable table
    cdef FlatWell flat
    cdef TallWell tall
    cdef tuple paging
    cdef bint keep_going, skip_blank
    cdef unsigned char kinds[256]
    cdef unsigned char wide_separators[256][4]  # by their first byte, and ended by 0
    # The line being read
    cdef unsigned char unread[2 * LOOKAHEAD]
    cdef Index unread_size, characters
    cdef bint has_moves, is_bad, after_return
    # The answers not yet taken
    cdef bytearray output
    cdef char* cursor
    cdef Index lines, bad_lines
    cdef list faults

    cdef int play_block(self, Text text, Index size) except -1
    cdef int play_bytes(self, Text text, Index size) except -1
    cdef bint stopped(self) noexcept
