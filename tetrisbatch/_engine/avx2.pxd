from libc.stdint cimport uint32_t, uint64_t

# Cython is told that the vectors are plain integers, so `a & b` in Python compiles to AVX2.
# A comparison gives all ones where it holds, and 0 elsewhere.
cdef extern from "avx2.h" nogil:
    ctypedef unsigned char Bytes  # 32 of them
    Bytes load_bytes(const unsigned char* source)
    Bytes equal_bytes(Bytes a, Bytes b)
    uint32_t top_bits(Bytes v)
    Bytes add_saturating(Bytes v, int n)
    Bytes subtract_saturating(Bytes a, Bytes b)
    Bytes look_up(Bytes table, Bytes v)  # by the low 4 bits, in 16 entries given twice; 0 if v > 127
    void store_picked(unsigned char* to, Bytes v, int quarter, const unsigned char* picks)  # 8 bytes
    int count_bits(uint64_t n)
    int lowest_bit_index(uint64_t n)

    ctypedef unsigned int Lanes  # 8 of them
    Lanes every_lane(uint32_t n)
    void store_lanes(uint32_t* to, Lanes v)
    Lanes is_zero(Lanes v)
    bint any_lane(Lanes v)
    Lanes larger(Lanes a, Lanes b)  # signed
    Lanes shift_left(Lanes v, Lanes by)  # 0 from 32 on
    Lanes spread_top_bit(Lanes v)
    Lanes bit_index(Lanes v)  # of a single bit below the top one
    Lanes byte_of(Lanes v, int n)
    void transpose(const unsigned char** sources, Lanes* to)  # 8 times 4 words to 4 times 8
