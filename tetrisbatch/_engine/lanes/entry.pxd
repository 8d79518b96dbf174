# How `broad` describes a move in 16 bytes. These are C constants, so that its loops are unrolled.

cdef enum:
    GROUPS = 7  # Column x is in group x % GROUPS, and a piece has at most one column in each.

    # An entry has these parts. BOTTOMS and TOPS each have a byte for every group.
    BOTTOMS = 0  # The piece's column in that group starts in this row, or it is 255 if there is none.
    TOPS = 7  # It ends below this row, or it is 0 if there is none.
    COLUMN = 14  # The piece starts in this column.
    GOES_ON = 15  # This mask says that the game has more moves.
    ENTRY_SIZE = 16
