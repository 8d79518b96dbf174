# A cell is the number 16 * y + x, and Cells is a set of them: 16 rows of 16 bits.

from libc.stdint cimport uint64_t

cdef extern from "_cells.h" nogil:
    ctypedef struct Cells:
        pass

    const Cells NO_CELLS
    Cells only(int cell)
    Cells rectangle(int width, int height)  # It lies at the top left.
    Cells lattice(int x, int y)  # Its cells have these coordinates, modulo 4.
    Cells both(Cells a, Cells b)
    Cells either(Cells a, Cells b)
    Cells without(Cells a, Cells b)
    bint any_cell(Cells cells)
    bint same(Cells a, Cells b)
    int count_cells(Cells cells)
    int x_sum(Cells cells)  # Both sums are right only modulo 4.
    int y_sum(Cells cells)
    unsigned int columns_of(Cells cells)  # Bit x is set if column x has a cell.
    uint64_t hash_cells(Cells cells, uint64_t seed)

    # None of these four may be given an empty set.
    int lowest_cell(Cells cells)
    int highest_cell(Cells cells)
    int lowest_bit(uint64_t word)
    int highest_bit(uint64_t word)

    # Cells drawn on a canvas can be read back moved by up to 15 columns and rows. A cell that
    # crosses the left or right edge may land in another row.
    ctypedef struct Canvas:
        pass

    void draw(Canvas* canvas, Cells cells)
    bint shows(const Canvas* canvas, int cell)  # The cell may lie above the top.
    Cells pulled(const Canvas* canvas, int x, int y)  # The cells move left and up.
    Cells pushed(const Canvas* canvas, int x, int y)  # The cells move right and down.

    void prefetch "__builtin_prefetch"(const void* address)
