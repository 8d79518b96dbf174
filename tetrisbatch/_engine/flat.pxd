from tetrisbatch._engine.table cimport COLUMNS, SIDE, Index, MovePointer, MoveTable, Row, Text


cdef class FlatWell:
    cdef MoveTable table
    cdef Row* rows
    cdef Index tops[COLUMNS + SIDE]
    cdef readonly Index height, cleared
    cdef Index highest_at_clear  # This is the greatest height at which the stack has lost a row.
    cdef readonly Index deepest  # No lower row has mattered since `keep_top`.
    cdef Index ceiling
    cdef Index debt, most_debt  # Debt is the work that clears have taken beyond FAIR_WORK each.

    cdef Index play_codes(self, Text codes, Index count) noexcept
    cdef Index play_pairs(self, Text text, Index at, Index stop, Index* moves) noexcept
    cdef Row row(self, Index y) noexcept
    cpdef Index peak(self) noexcept
    cdef Index lowest_top(self) noexcept
    cdef bint outgrown(self) noexcept
    cdef void empty(self) noexcept


# The two halves of a drop are here so that other modules inline them. They loop over a fixed number
# of columns or rows, which the compiler unrolls: any that the piece lacks change nothing.

cdef inline Index land(Index* tops, MovePointer move, int width) noexcept:
    """Raise the tops under a piece, which start at `tops`, and return the row that it rests on."""
    cdef Index support = max(tops[0] - move.bottoms[0], tops[1] - move.bottoms[1])
    cdef int x
    for x in range(2, width, 2):  # Pairs shorten the chain that each move waits for.
        support = max(support, max(tops[x] - move.bottoms[x], tops[x + 1] - move.bottoms[x + 1]))
    tops[0] = support + move.tops[0]
    for x in range(1, width):
        tops[x] = max(tops[x], support + move.tops[x])
    return support


cdef inline void add_cells(Row* rows, MovePointer move, int height) noexcept:
    """Add a piece's cells to the rows that it has landed in, which start at `rows`."""
    cdef int y
    for y in range(height):
        rows[y] |= move.rows[y]
