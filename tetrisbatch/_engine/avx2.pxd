from libc.stdint cimport uint32_t, uint64_t

# Cython is told that the vectors are plain integers, so `a & b` in Python compiles to AVX2.
# A comparison gives all ones where it holds, and 0 elsewhere.
cdef extern from "avx2.h" nogil:
    ctypedef unsigned char Bytes  # 32 of them, in two halves of 16
    ctypedef unsigned int Words  # 8 of them

    Bytes load(const unsigned char* source)
    Bytes load_halves(const unsigned char* low, const unsigned char* high)
    void store(unsigned char* to, Bytes v)
    Bytes as_bytes(Words v)
    Words as_words(Bytes v)
    int count_bits(uint64_t n)
    int lowest_bit_index(uint64_t n)

    Bytes every_byte(int n)
    Bytes equal_bytes(Bytes a, Bytes b)
    Bytes exceeds(Bytes v, int n)  # signed
    Bytes pick(Bytes mask, Bytes a, Bytes b)  # a where the mask's top bit is set, or else b
    Bytes higher(Bytes a, Bytes b)
    Bytes lower(Bytes a, Bytes b)
    Bytes plus(Bytes a, Bytes b)  # stops at 255
    Bytes minus(Bytes a, Bytes b)  # stops at 0
    Bytes look_up(Bytes table, Bytes v)  # by v's low 4 bits, within each half; 0 if v > 127
    uint32_t top_bits(Bytes v)
    Bytes interleave_low(Bytes a, Bytes b)  # the first 8 bytes of each half
    Bytes interleave_high(Bytes a, Bytes b)
    void store_picked(unsigned char* to, Bytes v, int quarter, const unsigned char* picks)  # 8 bytes

    Words every_word(uint32_t n)
    Words is_zero(Words v)
    Words larger(Words a, Words b)  # signed
    Words shift_left(Words v, Words by)  # 0 from 32 on
    Words shift_right(Words v, Words by)  # likewise
    Words spread_top_bit(Words v)
    Words bit_index(Words v)  # of a single bit below the top one
    Words byte_of(Words v, int n)
    void transpose_words(const Bytes* source, Words* to)  # 4 by 4, within each half
