/* The operations of vectors.pxd, for NEON on 64-bit ARM. */
#include <arm_neon.h>

#define VECTOR_SIZE 16
typedef uint8x16_t Bytes;

#define splat(value) vdupq_n_u8(value)
#define load(source) vld1q_u8(source)
#define load_strided(source, stride) load(source)
#define load_gathered(sources, at) load((sources)[0] + (at))
#define load_repeated(source) load(source)
#define store(to, v) vst1q_u8(to, v)
#define store_shuffled(to, v, sixteen, indices) vst1_u8(to, vqtbl1_u8(v, vld1_u8(indices)))

#define vector_max(a, b) vmaxq_u8(a, b)
#define vector_min(a, b) vminq_u8(a, b)
#define saturating_add(a, b) vqaddq_u8(a, b)
#define saturating_sub(a, b) vqsubq_u8(a, b)
#define vector_select(mask, if_set, otherwise) vbslq_u8(mask, if_set, otherwise)

#define shuffle(v, indices) vqtbl1q_u8(v, indices)
#define lookup_32(table, indices) vqtbl2q_u8(vld1q_u8_x2(table), indices)
#define interleave_lower(a, b) vzip1q_u8(a, b)
#define interleave_upper(a, b) vzip2q_u8(a, b)

/* NEON has no such instruction, so each top bit joins its neighbours' in three doublings. */
static inline uint64_t movemask(Bytes mask) {
    uint16x8_t pairs = (uint16x8_t)vshrq_n_u8(mask, 7);
    uint32x4_t fours = (uint32x4_t)vsraq_n_u16(pairs, pairs, 7);
    uint64x2_t eights = (uint64x2_t)vsraq_n_u32(fours, fours, 14);
    Bytes joined = (Bytes)vsraq_n_u64(eights, eights, 28);
    return vgetq_lane_u8(joined, 0) | vgetq_lane_u8(joined, 8) << 8;
}
