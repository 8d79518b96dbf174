/* The operations of vectors.pxd, for AVX-512. Its vectors are AVX2's, of 32 bytes, as wider ones
 * slow down the first CPUs that had it.
 * It gains by twice as many registers, and by three-way bit operations. */
#include "../avx2/vectors.h"

#undef vector_select /* 0xCA is the truth table of `a ? b : c`. */
#define vector_select(mask, if_set, otherwise) \
    ((Bytes)_mm256_ternarylogic_epi32(RAW(mask), RAW(if_set), RAW(otherwise), 0xCA))

#undef lookup_32
#define lookup_32(table, indices) \
    ((Bytes)_mm256_mask_shuffle_epi8(RAW(shuffle(load_repeated(table), indices)), \
        _mm256_test_epi8_mask(RAW(indices), RAW(splat(16))), RAW(load_repeated((table) + 16)), RAW(indices)))
