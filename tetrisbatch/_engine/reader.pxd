cimport cython

from tetrisbatch._engine.flat cimport FlatWell
from tetrisbatch._engine.records cimport Records
from tetrisbatch._engine.table cimport Index, MoveTable, Text
from tetrisbatch._engine.tall cimport TallWell

cdef enum:
    LOOKAHEAD = 64  # bytes that are enough to read a word, or to quote a bad one


@cython.final
cdef class Reader:
    cdef MoveTable table
    cdef unsigned char* codes  # with room for a block's
    cdef Records records
    cdef Index bad_moves_kept
    cdef unsigned char wide_separators[256][4]  # by their first byte, and ended by 0
    # The game being played
    cdef readonly FlatWell flat
    cdef readonly TallWell tall
    cdef tuple paging
    cdef readonly Index moves
    # The line being read
    cdef unsigned char unread[2 * LOOKAHEAD]
    cdef Index unread_size, characters
    cdef readonly bint is_bad, after_return

    cdef int play(self, Text text, Index size) except -1
    cdef int play_codes(self, Text codes, Index count) except -1
    cdef int end_game(self) except -1
    cdef int clear_records(self, Index bad_moves_kept) except -1
    cdef int reset(self) except -1
