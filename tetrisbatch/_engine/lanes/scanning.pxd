# What both scanners use. It is a .pxd file so that each inlines it.

from libc.string cimport memset

from tetrisbatch._engine.lanes cimport vectors as v
from tetrisbatch._engine.lanes.batch cimport NO_LINE_END, Batch
from tetrisbatch._engine.lanes.vectors cimport Bits, Bytes
from tetrisbatch._engine.table cimport LAST, Index, Text, lowest_bit_index


cdef inline Bytes is_delimiter(Text delimiters, Bytes text) noexcept nogil:
    """Compare each byte with the one delimiter that has the same low four bits."""
    return v.equal(v.shuffle(v.load_repeated(delimiters), text & 15), text)


cdef inline void list_line_ends(Batch batch, Index count) noexcept nogil:
    """Complete a batch that has so many codes. The LAST of a code is its top bit."""
    cdef unsigned char* codes = batch.codes
    cdef int* line_ends = batch.line_ends
    cdef Index lines = 0, at, found, n
    cdef Bits ends
    cdef Bytes some_codes, bare_ends = v.splat(0)
    memset(codes + count, 0, 64)
    for at in range(0, count, 64):
        ends = 0
        for n in range(64 // v.SIZE):
            some_codes = v.load(codes + at + n * v.SIZE)
            ends |= v.movemask(some_codes) << n * v.SIZE
            bare_ends |= v.is_byte(some_codes, LAST)
        found = v.count_ones(ends)
        # Entries are written in fixed numbers, wanted or not, so that the branches are predicted.
        ends = _list_some(line_ends + lines, at, ends, 4)
        if found > 4:
            ends = _list_some(line_ends + lines + 4, at, ends, 12)
        if found > 16:
            _list_some(line_ends + lines + 16, at, ends, found - 16)
        lines += found
    line_ends[lines] = NO_LINE_END
    batch.count, batch.lines = count, lines
    batch.has_bare_ends = v.movemask(bare_ends) != 0


cdef inline Bits _list_some(int* line_ends, int at, Bits ends, int count) noexcept nogil:
    """List the places after the lowest bits that are set, and return the other bits."""
    cdef int n
    for n in range(count):
        line_ends[n] = at + 1 + lowest_bit_index(ends | (<Bits>1 << 63))
        ends &= ends - 1
    return ends
