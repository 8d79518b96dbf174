# It is a .pxd file so that each kernel inlines it.

from tetrisbatch._engine.lanes cimport vectors as v
from tetrisbatch._engine.lanes.vectors cimport Bytes
from tetrisbatch._engine.table cimport Index, Text


cdef inline void load_transposed(Text* sources, Index at, Bytes* vectors) noexcept nogil:
    """Read 16 bytes of each lane's source into 16 vectors: lane i of vector n is sources[i][at + n].

    Interleaving the first eight vectors with the last eight, four times over, transposes them.
    """
    cdef Bytes before[16]
    cdef int n
    for n in range(16):
        vectors[n] = v.load_gathered(sources + n, at)
    for _ in range(4):
        for n in range(16):
            before[n] = vectors[n]
        for n in range(8):
            vectors[2 * n] = v.interleave_lower(before[n], before[n + 8])
            vectors[2 * n + 1] = v.interleave_upper(before[n], before[n + 8])
