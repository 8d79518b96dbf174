cimport cython

from tetrisbatch._engine.records cimport Records
from tetrisbatch._engine.table cimport Index, Text

cdef enum:
    LARGEST_BLOCK = 1 << 18  # So many bytes of text stay in the L2 cache, with their batch.
    MOST_LANES = 64
    NO_LINE_END = 1 << 30  # It follows the last line end, and lies beyond every code.
    STRIDE = 16  # A kernel loads the codes of so many steps at a time.
    WIDTH = 10  # `skyline` and `window` take only a well of this width.

cdef enum:  # Before each stride, `skyline` writes a *checkpoint* of WIDTH + 1 vectors.
    # The first WIDTH are the columns' tops, counted from the lowest of them. The last tells how far
    # that lowest top rises during the stride, or is MAY_CLEAR if a row may fill in it.
    RISE = WIDTH
    CHECKPOINT_VECTORS = WIDTH + 1
    MAY_CLEAR = 255

cdef struct Layout:  # Each kernel has its own.
    Index lanes
    Index lane_size  # A lane has so many bytes. Its figures are in the first one or two.
    Index gave_up_from  # A height from this one up means that the lane gave up on the game.


@cython.final
cdef class Batch:
    # The scanner writes these.
    cdef unsigned char* codes
    cdef Index count, lines  # There are so many codes, and so many of them end a line.
    cdef int* line_ends  # Each is the place after a line's last code.
    cdef bint has_bare_ends  # Some line ends in LAST alone, as a blank one or `Q0,` does.
    # `cut` writes these.
    cdef readonly Layout layout
    cdef Text slices[MOST_LANES + 1]  # A lane's codes end where the next lane's start.
    cdef Index steps  # The longest slice has so many codes.
    # The kernel writes these, with a vector for each step.
    cdef unsigned char* heights
    cdef unsigned char* cleared  # Only `window` writes it, as no other kernel clears rows.
    cdef unsigned char* checkpoints  # Only `skyline` writes them.
    cdef readonly Index games_recorded  # It counts those of all blocks so far.
    # This is the end of the first line that has no record yet.
    cdef int* next_line_end

    cdef void empty(self) noexcept
    cdef void add_line(self, Text codes, Index count) noexcept
    cdef Index count_moves(self, Index start, Index stop) noexcept
    cdef void cut(self, Layout layout) noexcept
    cdef Index record_games(self, Index lane, Index start, Records records, bint needs_peak) noexcept
