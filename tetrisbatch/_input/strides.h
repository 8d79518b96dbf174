/* Bit n of the result says whether text[n] is that byte, for n from 0 to 63. */

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>

static inline uint64_t matches_in_stride(const unsigned char *text, unsigned char byte) {
    uint64_t bits = 0;
    for (int start = 0; start < 64; start += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(text + start));
        bits |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte))) << start;
    }
    return bits;
}

#else

static inline uint64_t matches_in_stride(const unsigned char *text, unsigned char byte) {
    union { unsigned char bytes[64]; uint64_t words[8]; } is_match;
    for (int at = 0; at < 64; at++)
        is_match.bytes[at] = text[at] == byte;
    uint64_t bits = 0;
    /* The product gathers the lowest bits of a word's eight bytes in its top byte. */
    for (int word = 0; word < 8; word++)
        bits |= (is_match.words[word] * 0x0102040810204080ULL >> 56) << 8 * word;
    return bits;
}

#endif
