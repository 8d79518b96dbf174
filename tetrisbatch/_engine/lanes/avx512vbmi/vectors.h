/* The operations of vectors.pxd, for AVX-512 with VBMI. The CPUs that have it are those that
 * run vectors of 64 bytes with little or no loss of clock speed. */
#include <immintrin.h>
#include <stdint.h>

#define VECTOR_SIZE 64
typedef uint8_t Bytes __attribute__((vector_size(VECTOR_SIZE)));
#define RAW(v) ((__m512i)(v))
#define LOAD_16(source) _mm_loadu_si128((const void *)(source))

static inline Bytes load_four(const uint8_t *a, const uint8_t *b, const uint8_t *c, const uint8_t *d) {
    __m512i v = _mm512_inserti32x4(_mm512_castsi128_si512(LOAD_16(a)), LOAD_16(b), 1);
    return (Bytes)_mm512_inserti32x4(_mm512_inserti32x4(v, LOAD_16(c), 2), LOAD_16(d), 3);
}

#define splat(value) ((Bytes)_mm512_set1_epi8(value))
#define load(source) ((Bytes)_mm512_loadu_si512(source))
#define load_repeated(source) ((Bytes)_mm512_broadcast_i32x4(LOAD_16(source)))
#define load_strided(source, stride) load_four(source, (source) + (stride), (source) + 2 * (stride), (source) + 3 * (stride))
#define load_gathered(sources, at) load_four((sources)[0] + (at), (sources)[16] + (at), (sources)[32] + (at), (sources)[48] + (at))
#define store(to, v) _mm512_storeu_si512(to, RAW(v))
#define movemask(mask) ((uint64_t)_mm512_movepi8_mask(RAW(mask)))

#define vector_max(a, b) ((Bytes)_mm512_max_epu8(RAW(a), RAW(b)))
#define vector_min(a, b) ((Bytes)_mm512_min_epu8(RAW(a), RAW(b)))
#define saturating_add(a, b) ((Bytes)_mm512_adds_epu8(RAW(a), RAW(b)))
#define saturating_sub(a, b) ((Bytes)_mm512_subs_epu8(RAW(a), RAW(b)))
/* 0xCA is the truth table of `a ? b : c`. */
#define vector_select(mask, if_set, otherwise) \
    ((Bytes)_mm512_ternarylogic_epi32(RAW(mask), RAW(if_set), RAW(otherwise), 0xCA))

#define shuffle(v, indices) ((Bytes)_mm512_shuffle_epi8(RAW(v), RAW(indices)))
#define lookup_32(table, indices) \
    ((Bytes)_mm512_permutexvar_epi8(RAW(indices), _mm512_castsi256_si512(_mm256_loadu_si256((const void *)(table)))))
#define interleave_lower(a, b) ((Bytes)_mm512_unpacklo_epi8(RAW(a), RAW(b)))
#define interleave_upper(a, b) ((Bytes)_mm512_unpackhi_epi8(RAW(a), RAW(b)))

static inline void store_shuffled(uint8_t *to, Bytes v, int sixteen, const uint8_t *indices) {
    __m128i bytes = ((__m128i *)&v)[sixteen];
    _mm_storel_epi64((void *)to, _mm_shuffle_epi8(bytes, _mm_loadl_epi64((const void *)indices)));
}
