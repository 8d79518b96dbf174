/* The operations of vectors.pxd, for AVX2. */
#include <immintrin.h>
#include <stdint.h>

#define VECTOR_SIZE 32
typedef uint8_t Bytes __attribute__((vector_size(VECTOR_SIZE)));
#define RAW(v) ((__m256i)(v))

#define splat(value) ((Bytes)_mm256_set1_epi8(value))
#define load(source) ((Bytes)_mm256_loadu_si256((const void *)(source)))
#define load_two(a, b) ((Bytes)_mm256_loadu2_m128i((const void *)(b), (const void *)(a)))
#define load_strided(source, stride) load_two(source, (source) + (stride))
#define load_gathered(sources, at) load_two((sources)[0] + (at), (sources)[16] + (at))
#define load_repeated(source) ((Bytes)_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(source))))
#define store(to, v) _mm256_storeu_si256((void *)(to), RAW(v))
#define movemask(mask) ((uint64_t)(uint32_t)_mm256_movemask_epi8(RAW(mask)))

#define vector_max(a, b) ((Bytes)_mm256_max_epu8(RAW(a), RAW(b)))
#define vector_min(a, b) ((Bytes)_mm256_min_epu8(RAW(a), RAW(b)))
#define saturating_add(a, b) ((Bytes)_mm256_adds_epu8(RAW(a), RAW(b)))
#define saturating_sub(a, b) ((Bytes)_mm256_subs_epu8(RAW(a), RAW(b)))
#define vector_select(mask, if_set, otherwise) ((Bytes)_mm256_blendv_epi8(RAW(otherwise), RAW(if_set), RAW(mask)))

#define shuffle(v, indices) ((Bytes)_mm256_shuffle_epi8(RAW(v), RAW(indices)))
#define interleave_lower(a, b) ((Bytes)_mm256_unpacklo_epi8(RAW(a), RAW(b)))
#define interleave_upper(a, b) ((Bytes)_mm256_unpackhi_epi8(RAW(a), RAW(b)))

/* A shuffle gives 0 for an index above 127, so each of the two answers only for its own 16. */
#define lookup_32(table, indices) \
    (shuffle(load_repeated(table), (indices) + 0x70) | shuffle(load_repeated((table) + 16), (indices) - 16))

static inline void store_shuffled(uint8_t *to, Bytes v, int sixteen, const uint8_t *indices) {
    __m128i bytes = sixteen ? _mm256_extracti128_si256(RAW(v), 1) : _mm256_castsi256_si128(RAW(v));
    _mm_storel_epi64((void *)to, _mm_shuffle_epi8(bytes, _mm_loadl_epi64((const void *)indices)));
}
