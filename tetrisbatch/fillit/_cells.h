/* A set of cells as two 128-bit vectors, which every x86-64 and ARM CPU has. See _cells.pxd. */
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "rows are laid out for a little-endian machine"
#endif

typedef uint64_t Half __attribute__((vector_size(16)));
typedef struct { Half top, bottom; } Cells;
typedef struct { uint16_t rows[48]; } Canvas; /* Its 16 rows lie between two empty margins. */

#define NO_CELLS ((Cells){{0, 0}, {0, 0}})
#define INLINE static inline __attribute__((always_inline))

INLINE Cells both(Cells a, Cells b) { return (Cells){a.top & b.top, a.bottom & b.bottom}; }
INLINE Cells either(Cells a, Cells b) { return (Cells){a.top | b.top, a.bottom | b.bottom}; }
INLINE Cells without(Cells a, Cells b) { return (Cells){a.top & ~b.top, a.bottom & ~b.bottom}; }
INLINE uint64_t folded(Cells a) { Half h = a.top | a.bottom; return h[0] | h[1]; }
INLINE int any_cell(Cells a) { return folded(a) != 0; }
INLINE int same(Cells a, Cells b) { return !any_cell((Cells){a.top ^ b.top, a.bottom ^ b.bottom}); }
INLINE unsigned columns_of(Cells a) { uint64_t w = folded(a); w |= w >> 32; return (uint16_t)(w | w >> 16); }
INLINE int lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
INLINE int highest_bit(uint64_t word) { return 63 - __builtin_clzll(word); }

INLINE int lowest_cell(Cells a) {
    return a.top[0] ? lowest_bit(a.top[0]) : a.top[1] ? 64 + lowest_bit(a.top[1])
         : a.bottom[0] ? 128 + lowest_bit(a.bottom[0]) : 192 + lowest_bit(a.bottom[1]);
}

INLINE int highest_cell(Cells a) {
    return a.bottom[1] ? 192 + highest_bit(a.bottom[1]) : a.bottom[0] ? 128 + highest_bit(a.bottom[0])
         : a.top[1] ? 64 + highest_bit(a.top[1]) : highest_bit(a.top[0]);
}

/* Adds up ever wider fields, as plain x86-64 has no instruction that counts bits. */
INLINE int count_cells(Cells a) {
    const uint64_t ones = 0x0101010101010101;
    Half t = a.top - (a.top >> 1 & 0x55 * ones), b = a.bottom - (a.bottom >> 1 & 0x55 * ones);
    t = (t & 0x33 * ones) + (t >> 2 & 0x33 * ones) + (b & 0x33 * ones) + (b >> 2 & 0x33 * ones);
    t = (t & 0x0f * ones) + (t >> 4 & 0x0f * ones);
    return (t[0] * ones >> 56) + (t[1] * ones >> 56);
}

/* A word is four rows, so a mask that repeats in every word picks cells by x and y modulo 4. */
INLINE Cells repeated(uint64_t word) { return (Cells){{word, word}, {word, word}}; }
INLINE Cells lattice(int x, int y) { return repeated(0x1111ull << (x & 3) << 16 * (y & 3)); }
INLINE int sum_of(Cells a, uint64_t ones, uint64_t twos) {
    return count_cells(both(a, repeated(ones))) + 2 * count_cells(both(a, repeated(twos)));
}
INLINE int x_sum(Cells a) { return sum_of(a, 0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc); }
INLINE int y_sum(Cells a) { return sum_of(a, 0xffff0000ffff0000, 0xffffffff00000000); }

INLINE uint64_t hash_cells(Cells a, uint64_t seed) {
    uint64_t h = a.top[0] * 0x9e3779b97f4a7c15 + __builtin_bswap64(a.top[1] * 0xc2b2ae3d27d4eb4f)
               + (a.bottom[0] + 3 * a.bottom[1]) * 0x165667b19e3779f9 + seed * 0xd6e8feb86659fd93;
    return (h ^ h >> 32) * 0x9e3779b97f4a7c15 >> 32;
}

INLINE void draw(Canvas *canvas, Cells a) {
    memcpy(canvas->rows + 16, &a.top, 16);
    memcpy(canvas->rows + 24, &a.bottom, 16);
}

INLINE Cells from_row(const Canvas *canvas, int y) {
    Half top, bottom;
    memcpy(&top, canvas->rows + 16 + y, 16);
    memcpy(&bottom, canvas->rows + 24 + y, 16);
    return (Cells){top, bottom};
}

INLINE Cells pulled(const Canvas *canvas, int x, int y) {
    Cells a = from_row(canvas, y);
    return (Cells){a.top >> x, a.bottom >> x};
}

INLINE Cells pushed(const Canvas *canvas, int x, int y) {
    Cells a = from_row(canvas, -y);
    return (Cells){a.top << x, a.bottom << x};
}

INLINE int shows(const Canvas *canvas, int cell) { return canvas->rows[16 + (cell >> 4)] >> (cell & 15) & 1; }

static const Canvas CORNER = {.rows[16] = 1};
INLINE Cells only(int cell) { return pushed(&CORNER, cell & 15, cell >> 4); }

INLINE Cells rectangle(int width, int height) {
    Canvas canvas;
    for (int y = 0; y < 16; y++) canvas.rows[16 + y] = y < height && width > 0 ? (1 << width) - 1 : 0;
    return from_row(&canvas, 0);
}
