/* The operations of vectors.pxd, for SSE4.1. */
#include <immintrin.h>
#include <stdint.h>

#define VECTOR_SIZE 16
typedef uint8_t Bytes __attribute__((vector_size(VECTOR_SIZE)));
#define RAW(v) ((__m128i)(v))

#define splat(value) ((Bytes)_mm_set1_epi8(value))
#define load(source) ((Bytes)_mm_loadu_si128((const void *)(source)))
#define load_strided(source, stride) load(source)
#define load_gathered(sources, at) load((sources)[0] + (at))
#define load_repeated(source) load(source)
#define store(to, v) _mm_storeu_si128((void *)(to), RAW(v))
#define store_shuffled(to, v, sixteen, indices) \
    _mm_storel_epi64((void *)(to), _mm_shuffle_epi8(RAW(v), _mm_loadl_epi64((const void *)(indices))))
#define movemask(mask) ((uint64_t)(uint32_t)_mm_movemask_epi8(RAW(mask)))

#define vector_max(a, b) ((Bytes)_mm_max_epu8(RAW(a), RAW(b)))
#define vector_min(a, b) ((Bytes)_mm_min_epu8(RAW(a), RAW(b)))
#define saturating_add(a, b) ((Bytes)_mm_adds_epu8(RAW(a), RAW(b)))
#define saturating_sub(a, b) ((Bytes)_mm_subs_epu8(RAW(a), RAW(b)))
#define vector_select(mask, if_set, otherwise) ((Bytes)_mm_blendv_epi8(RAW(otherwise), RAW(if_set), RAW(mask)))

#define shuffle(v, indices) ((Bytes)_mm_shuffle_epi8(RAW(v), RAW(indices)))
#define interleave_lower(a, b) ((Bytes)_mm_unpacklo_epi8(RAW(a), RAW(b)))
#define interleave_upper(a, b) ((Bytes)_mm_unpackhi_epi8(RAW(a), RAW(b)))

/* A shuffle gives 0 for an index above 127, so each of the two answers only for its own 16. */
#define lookup_32(table, indices) \
    (shuffle(load(table), (indices) + 0x70) | shuffle(load((table) + 16), (indices) - 16))
