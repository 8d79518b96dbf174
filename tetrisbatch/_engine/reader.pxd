cimport cython

from tetrisbatch._engine.flat cimport FlatWell
from tetrisbatch._engine.records cimport Records
from tetrisbatch._engine.table cimport Index, MoveTable, Text
from tetrisbatch._engine.tall cimport TallWell

cdef enum:
    LOOKAHEAD = 64  # So many bytes are enough to read a word, or to quote a bad one.


@cython.final
cdef class Reader:
    cdef readonly MoveTable table
    cdef unsigned char* codes  # It has room for the codes of a whole run of moves.
    cdef Records records
    cdef Index bad_moves_kept
    # The separators of several bytes are listed by their first byte, and each is ended by a 0.
    cdef unsigned char wide_separators[256][4]
    # The current game is in the flat well, until it has outgrown that and `tall` is made.
    cdef readonly FlatWell flat
    cdef readonly TallWell tall
    cdef tuple paging
    cdef readonly Index moves
    # The current line has had so many `characters`, and then the bytes that wait in `unread`.
    cdef unsigned char unread[2 * LOOKAHEAD]
    cdef Index unread_size, characters
    cdef readonly bint is_bad

    cdef int play(self, Text text, Index size) except -1
    cdef int play_codes(self, Text codes, Index count) except -1
    cdef int end_game(self) except -1
    cdef int clear_records(self, Index bad_moves_kept) except -1
    cdef int reset(self) except -1
