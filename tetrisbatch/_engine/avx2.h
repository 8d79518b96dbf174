/* The few AVX2 operations that C's own operators do not give on vector types. See avx2.pxd. */
#include <immintrin.h>
#include <stdint.h>

typedef uint8_t Bytes __attribute__((vector_size(32)));
typedef uint32_t Lanes __attribute__((vector_size(32)));
#define M(vector) ((__m256i)(vector))

#define load_bytes(from) ((Bytes)_mm256_loadu_si256((const __m256i *)(from)))
#define equal_bytes(a, b) ((Bytes)((a) == (b)))
#define top_bits(v) ((uint32_t)_mm256_movemask_epi8(M(v)))
#define add_saturating(v, n) ((Bytes)_mm256_adds_epu8(M(v), _mm256_set1_epi8(n)))
#define subtract_saturating(a, b) ((Bytes)_mm256_subs_epu8(M(a), M(b)))
#define look_up(table, v) ((Bytes)_mm256_shuffle_epi8(M(table), M(v)))
#define count_bits(n) __builtin_popcountll(n)
#define lowest_bit_index(n) __builtin_ctzll(n)

static inline void store_picked(uint8_t *to, Bytes v, int quarter, const uint8_t *picks) {
    __m128i half = quarter < 2 ? _mm256_castsi256_si128(M(v)) : _mm256_extracti128_si256(M(v), 1);
    _mm_storel_epi64((__m128i *)to, _mm_shuffle_epi8(half, _mm_loadl_epi64((const __m128i *)picks)));
}

#define every_lane(n) ((Lanes)_mm256_set1_epi32(n))
#define store_lanes(to, v) _mm256_storeu_si256((__m256i *)(to), M(v))
#define is_zero(v) ((Lanes)((v) == 0))
#define any_lane(v) (!_mm256_testz_si256(M(v), M(v)))
#define larger(a, b) ((Lanes)_mm256_max_epi32(M(a), M(b)))
#define shift_left(v, by) ((Lanes)_mm256_sllv_epi32(M(v), M(by)))
#define spread_top_bit(v) ((Lanes)_mm256_srai_epi32(M(v), 31))
#define bit_index(v) (((Lanes)_mm256_cvtepi32_ps(M(v)) >> 23) - 127)
#define byte_of(v, n) ((Lanes)look_up(v, (Lanes)_mm256_setr_epi32(0, 4, 8, 12, 0, 4, 8, 12) + (0x80808000u + (n))))

static inline void transpose(const uint8_t *const *from, Lanes *to) {
    __m256i pairs[4];
    for (int i = 0; i < 4; i++)
        pairs[i] = _mm256_loadu2_m128i((const __m128i *)from[i + 4], (const __m128i *)from[i]);
    __m256i a = _mm256_unpacklo_epi32(pairs[0], pairs[1]), b = _mm256_unpacklo_epi32(pairs[2], pairs[3]);
    __m256i c = _mm256_unpackhi_epi32(pairs[0], pairs[1]), d = _mm256_unpackhi_epi32(pairs[2], pairs[3]);
    to[0] = (Lanes)_mm256_unpacklo_epi64(a, b), to[1] = (Lanes)_mm256_unpackhi_epi64(a, b);
    to[2] = (Lanes)_mm256_unpacklo_epi64(c, d), to[3] = (Lanes)_mm256_unpackhi_epi64(c, d);
}
