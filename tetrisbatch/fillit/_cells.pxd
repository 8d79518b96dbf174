# Sets of cells, as bits. A column is 16 bits, in which bit y stands for row y.
#
# No piece is wider than four columns, and four columns fill one 64-bit word, a *window*. So one
# AND says whether a piece fits, and one XOR puts it down.

from libc.stdint cimport uint16_t, uint64_t

cdef extern from *:
    int lowest_bit "__builtin_ctzll"(uint64_t word) noexcept  # The word must not be 0.
    int count_bits "__builtin_popcountll"(uint64_t word) noexcept

cdef enum:
    SPAN = 16  # There are so many rows, and so many columns.
    CELLS = SPAN * SPAN  # Cell (x, y) has the number SPAN * x + y, so a sweep counts upwards.
    WHOLE_COLUMN = 0xFFFF

ctypedef uint64_t Window  # Bit SPAN * x + y is row y of the window's column x.

ctypedef struct Cells:
    uint16_t columns[SPAN + 4]  # The last four stay empty, for windows that overhang the edge.

ctypedef Cells* CellsPointer

# What is still free during a sweep. All cells left of column x are taken, and no piece has yet
# reached beyond the window that starts there.
ctypedef struct Frontier:
    int x
    Window window


cdef inline Cells no_cells() noexcept:
    cdef Cells cells
    cdef int x
    for x in range(SPAN + 4):
        cells.columns[x] = 0
    return cells


cdef inline bint has_cell(CellsPointer cells, int x, int y) noexcept:
    return cells.columns[x] >> y & 1


cdef inline Window window_at(CellsPointer cells, int x) noexcept:
    cdef Window window = 0
    cdef int n
    for n in range(4):
        window |= <Window>cells.columns[x + n] << SPAN * n
    return window


cdef inline Frontier advanced(Frontier frontier, CellsPointer free) noexcept:
    # Slide the window right until its first column has a free cell. It ends empty if none has.
    while not frontier.window & WHOLE_COLUMN and frontier.x < SPAN:
        frontier.window = frontier.window >> SPAN | <Window>free.columns[frontier.x + 4] << 3 * SPAN
        frontier.x += 1
    return frontier


cdef inline int first_cell(Frontier frontier) noexcept:
    return SPAN * frontier.x + lowest_bit(frontier.window)
