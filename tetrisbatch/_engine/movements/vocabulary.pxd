cimport cython

from tetrisbatch._engine.movements.well cimport Piece
from tetrisbatch._engine.table cimport Index


@cython.final
cdef class KnownWord:
    cdef unsigned long long key
    cdef object error  # It says why the word is no move. Otherwise it is None, and the rest is set.
    cdef str letter
    cdef Index column, turns
    cdef Piece piece
    cdef tuple calls  # For each suffix, it has the movement, its number and the suffix itself.


@cython.final
cdef class Vocabulary:
    cdef object rules
    cdef dict pieces  # It has a list of each piece's turns, by the letter in either case.
    cdef list slots  # Each has the last word that was read with its hash, or None.

    cdef KnownWord read(self, str text, Index start, Index stop)
    cdef Piece piece_at(self, object piece, object column, object row, object turns)
