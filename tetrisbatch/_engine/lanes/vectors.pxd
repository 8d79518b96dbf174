# The operations on vectors, named as in simdjson and Highway. Each back end's vectors.h supplies
# them for one instruction set.
#
# Cython is told that a vector is a plain integer, so `a & b` or `a + 1` in Python compiles to one
# instruction, which works on every lane. Those operators wrap around. A comparison gives a *mask*:
# all ones in the lanes where it holds, and 0 in the others.
#
# A vector has 16, 32 or 64 bytes. CPUs move bytes cheaply only within each 16 of those, so some
# operations treat a vector as one, two or four *sixteens*.

from libc.stdint cimport uint64_t

ctypedef uint64_t Bits  # It has one bit for each byte, with the first byte in bit 0.
ctypedef unsigned char Table[32]

cdef extern from "vectors.h" nogil:
    enum: SIZE "VECTOR_SIZE"  # A vector has so many bytes.
    ctypedef unsigned char Bytes  # Each lane has 8 bits.

    Bytes splat(int value)  # Every lane gets the value.
    Bytes load(const unsigned char* source)
    # These three load sixteen n from `source`, `source + n * stride` and `sources[16 * n] + at`.
    Bytes load_repeated(const unsigned char* source)
    Bytes load_strided(const unsigned char* source, int stride)
    Bytes load_gathered(const unsigned char** sources, size_t at)
    void store(unsigned char* to, Bytes v)
    # This stores the 8 bytes that `indices` choose from one sixteen of the vector.
    void store_shuffled(unsigned char* to, Bytes v, int sixteen, const unsigned char* indices)
    Bits movemask(Bytes mask)  # It collects the top bit of each byte.

    Bytes max "vector_max"(Bytes a, Bytes b)
    Bytes min "vector_min"(Bytes a, Bytes b)
    Bytes saturating_add(Bytes a, Bytes b)  # The sum stops at 255.
    Bytes saturating_sub(Bytes a, Bytes b)  # The difference stops at 0.
    Bytes select "vector_select"(Bytes mask, Bytes if_set, Bytes otherwise)

    Bytes shuffle(Bytes v, Bytes indices)  # An index below 16 chooses a byte of its own sixteen.
    Bytes lookup_32(const unsigned char* table, Bytes indices)  # Each index is below 32.
    Bytes interleave_lower(Bytes a, Bytes b)  # It zips the first 8 bytes of their sixteens.
    Bytes interleave_upper(Bytes a, Bytes b)  # It zips the last 8.

cdef extern from * nogil:  # GCC and clang have these for every instruction set.
    """
    #if WORD_SIZE == 4
    typedef uint32_t Words __attribute__((vector_size(VECTOR_SIZE)));
    #else
    #define WORD_SIZE 2
    typedef uint16_t Words __attribute__((vector_size(VECTOR_SIZE)));
    #endif
    #define WORD_BITS (8 * WORD_SIZE)
    #define DE_BRUIJN (0x04674ADF >> (32 - WORD_BITS))
    typedef signed char SignedBytes __attribute__((vector_size(VECTOR_SIZE)));
    #define equal(a, b) ((Bytes)((a) == (b)))
    #define signed_greater(v, n) ((Bytes)((SignedBytes)(v) > (signed char)(n)))
    #define is_zero(v) ((Words)((v) == 0))
    """
    enum: WORD_SIZE, WORD_BITS  # A word has 2 bytes, unless the module is compiled with 4.
    ctypedef unsigned int Words  # Each lane has a word. This has nothing to do with words of text.
    # Shifted left by any count, this word starts with five bits that it starts with for no other
    # count. So multiplying it by a single bit, which is such a shift, tells that bit's place.
    enum: DE_BRUIJN

    Bytes equal(Bytes a, Bytes b)
    Bytes signed_greater(Bytes v, int n)  # It takes the bytes from 128 up as negative.
    Words is_zero(Words v)
    Bytes as_bytes "(Bytes)"(Words v)
    Words as_words "(Words)"(Bytes v)
    int count_ones "__builtin_popcountll"(Bits bits)


cdef inline Bytes at_most(Bytes a, Bytes b) noexcept nogil:
    return equal(min(a, b), a)


cdef inline Bytes is_byte(Bytes v, int byte) noexcept nogil:
    return equal(v, splat(byte))
