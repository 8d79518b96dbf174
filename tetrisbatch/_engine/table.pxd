from libc.stdint cimport int64_t, uint16_t, uint64_t
from libc.string cimport memcpy

ctypedef const unsigned char* Text
ctypedef uint64_t Row  # bit x is the cell in column x
ctypedef Row* RowPointer
ctypedef int64_t Index  # of a row or a byte

cdef enum:
    SIDE = 8  # of the largest piece
    COLUMNS = 64  # of the widest well

cdef struct Move:
    Index bottoms[SIDE]  # for each column of the piece, its lowest row; FAR beyond the piece
    Index tops[SIDE]  # likewise one above its highest row; -FAR beyond the piece
    Row rows[SIDE]  # from the bottom up, already shifted to the move's column
    Index column, width, height

ctypedef Move* MovePointer


cdef class MoveTable:
    cdef Move* moves
    cdef MovePointer* by_pair
    cdef uint16_t by_name[26][4][COLUMNS]
    cdef int width, widest_piece, tallest_piece
    cdef bint rotation
    cdef Row full_row


cdef inline MovePointer short_move(MoveTable table, Text text) noexcept:
    """The move that two bytes such as `Q0` spell, or NULL. Here, so that it is inlined."""
    cdef uint16_t pair
    memcpy(&pair, text, 2)
    return table.by_pair[pair]
