/* All three ways write a few places too many, into the padding, because that is cheaper than a
 * branch for each. */
#include "base/places.h"

#include "base/scan.h"
#include "base/tuning.h"
#include "base/twins.h"

_Static_assert(32 * sizeof(uint32_t) <= PADDING, "the most that is written past a list's end");

#ifdef HAVE_AVX512_TWIN
/* One instruction packs the numbers of a block's set bits together, as bytes. */
AVX512_TWIN static void list_avx512(const uint64_t *bitmap, size_t blocks, uint32_t base,
                                    bool dense, uint32_t *next) {
    uint8_t numbers[SCAN_BLOCK];
    for (size_t i = 0; i < SCAN_BLOCK; i++)
        numbers[i] = (uint8_t)i;
    size_t fewest = dense ? 32 : 16;
    __m512i all = _mm512_loadu_si512(numbers);
    for (size_t i = 0; i < blocks; i++, base += SCAN_BLOCK) {
        /* The form that zeroes the rest would wait for its own last result on AMD's CPUs. */
        __m512i packed = _mm512_mask_compress_epi8(all, bitmap[i], all);
        size_t count = count_bits(bitmap[i]), done = 0;
        do {
            __m512i sixteen = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
            _mm512_storeu_si512(next + done,
                                _mm512_add_epi32(sixteen, _mm512_set1_epi32((int)base)));
            packed = _mm512_alignr_epi32(packed, packed, 4);
            done += 16;
        } while (done < max_size(count, fewest));
        next += count;
    }
}
#endif

typedef uint32_t FourPlaces __attribute__((vector_size(16), aligned(4), may_alias));

/* Four bits at a time, from a table. */
ALWAYS_INLINE void list_dense(const uint64_t *bitmap, size_t blocks, uint32_t first,
                              uint32_t *next) {
    static const FourPlaces set_bits[16] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    FourPlaces base = {first, first, first, first};
    for (size_t i = 0; i < blocks; i++) {
        uint64_t bits = bitmap[i];
#pragma GCC unroll 16
        for (size_t bit = 0; bit < SCAN_BLOCK; bit += 4, base += 4) {
            *(FourPlaces *)next = base + set_bits[bits >> bit & 15];
            next += count_bits(bits >> bit & 15);
        }
    }
}

/* A few set bits at a time. */
ALWAYS_INLINE void list_sparse(const uint64_t *bitmap, size_t blocks, uint32_t base, size_t few,
                               uint32_t *next) {
    for (size_t i = 0; i < blocks; i++, base += SCAN_BLOCK) {
        uint64_t bits = bitmap[i];
        uint32_t *place = next;
        next += count_bits(bits);
        do {
#pragma GCC unroll 4
            for (size_t k = 0; k < few; k++, bits &= bits - 1)
                *place++ = base + lowest_bit(bits | UINT64_C(1) << 63);
        } while (bits);
    }
}

HOT_LOOP size_t places_list(const uint64_t *bitmap, size_t blocks, uint32_t base, Buffer *places) {
    size_t count = scan_count_marks(bitmap, blocks);
    bool dense = count > DENSE_BITS * blocks;
    uint32_t *first = buffer_resize(places, count * sizeof *first);
    if (!first)
        return 0;
    if (2 * count <= 3 * blocks) /* hardly a block has over two */
        list_sparse(bitmap, blocks, base, 2, first);
#ifdef HAVE_AVX512_TWIN
    else if (has_avx512())
        list_avx512(bitmap, blocks, base, dense, first);
#endif
    else if (dense)
        list_dense(bitmap, blocks, base, first);
    else
        list_sparse(bitmap, blocks, base, 4, first);
    return count;
}
