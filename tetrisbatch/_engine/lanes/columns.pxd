# How `skyline` and `window` reach the columns under each lane's piece, with no branch.
#
# They keep one vector for each of the ten columns. Those fall into four *groups*:
#
#     column   0 1 2 3 4 5 6 7 8 9
#     group    0 1 2 3 0 1 2 3 0 1
#
# No piece is wider than four, so it touches at most one column of each group: the first that is
# not to its left. A step fetches those four columns, drops the piece on them, and puts them back.
# That is less than half the work of visiting all ten.

from tetrisbatch._engine.lanes cimport vectors as v
from tetrisbatch._engine.lanes.batch cimport WIDTH
from tetrisbatch._engine.lanes.vectors cimport Bytes

cdef enum:
    GROUPS = 4

cdef struct Moves:  # It holds one move for each lane.
    Bytes index  # It tells `v.lookup_32` the piece, and the group of its first column.
    Bytes is_right_of[WIDTH - GROUPS]  # For each column: does the piece start further right?
    Bytes goes_on  # Does the game have more moves after this one?


cdef inline int table_index(int code) noexcept nogil:
    """Return a move's place in a table of 32. Its code is 16 times its piece, plus its column."""
    return GROUPS * (code // 16) + code % GROUPS


cdef inline int group_of(int column) noexcept nogil:
    return column % GROUPS


cdef inline void decode(Bytes codes, Moves* moves) noexcept nogil:
    cdef int x
    # This is `table_index`. There is no shift of bytes, so words are shifted, and the spill masked off.
    moves.index = v.as_bytes(v.as_words(codes) >> 2) & 0b11100 | codes & 0b11
    for x in range(WIDTH - GROUPS):
        moves.is_right_of[x] = v.signed_greater(codes & 15, x)
    moves.goes_on = v.signed_greater(codes, -1)  # A line's last code has the sign bit.


cdef inline Bytes fetch(Bytes* columns, Moves* moves, int group) noexcept nogil:
    """Return the column of this group that each lane's piece may touch."""
    cdef Bytes column = v.select(moves.is_right_of[group], columns[group + 4], columns[group])
    if group + 8 < WIDTH:
        column = v.select(moves.is_right_of[group + 4], columns[group + 8], column)
    return column


cdef inline void put_back(Bytes* columns, Moves* moves, int group, Bytes column) noexcept nogil:
    """Replace the column that `fetch` returns."""
    cdef Bytes is_middle = moves.is_right_of[group]
    columns[group] = v.select(moves.is_right_of[group], columns[group], column)
    if group + 8 < WIDTH:
        columns[group + 8] = v.select(moves.is_right_of[group + 4], column, columns[group + 8])
        is_middle &= ~moves.is_right_of[group + 4]
    columns[group + 4] = v.select(is_middle, column, columns[group + 4])
