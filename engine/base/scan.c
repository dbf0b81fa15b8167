#include "base/scan.h"

#include "base/twins.h"

/* All twins test `byte - low <= width` without sign, which also covers a range that wraps. */

#ifdef HAVE_AVX2_TWIN
__attribute__((target("avx2"))) static inline uint64_t match_32(const char *text, __m256i low,
                                                                __m256i width) {
    __m256i above = _mm256_sub_epi8(_mm256_loadu_si256((const void *)text), low);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_min_epu8(above, width), above));
}

__attribute__((target("avx2"))) static uint64_t
match_avx2(const char *text, size_t blocks, uint8_t low, uint8_t width, uint64_t *masks) {
    __m256i lows = _mm256_set1_epi8((char)low);
    __m256i widths = _mm256_set1_epi8((char)width);
    uint64_t any = 0;
    for (size_t i = 0; i < blocks; i++, text += SCAN_BLOCK) {
        masks[i] = match_32(text, lows, widths) | match_32(text + 32, lows, widths) << 32;
        any |= masks[i];
    }
    return any;
}
#endif

#ifdef HAVE_AVX512_TWIN
AVX512_TWIN static uint64_t match_avx512(const char *text, size_t blocks, uint8_t low,
                                         uint8_t width, uint64_t *masks) {
    __m512i lows = _mm512_set1_epi8((char)low);
    __m512i widths = _mm512_set1_epi8((char)width);
    uint64_t any = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < blocks; i++, text += SCAN_BLOCK) {
        masks[i] = _mm512_cmple_epu8_mask(_mm512_sub_epi8(_mm512_loadu_si512(text), lows), widths);
        any |= masks[i];
    }
    return any;
}
#endif

static uint64_t match_portable(const char *text, size_t blocks, uint8_t low, uint8_t width,
                               uint64_t *masks) {
    uint64_t any = 0;
    for (size_t i = 0; i < blocks; i++, text += SCAN_BLOCK) {
        uint8_t hits[SCAN_BLOCK];
        for (size_t at = 0; at < SCAN_BLOCK; at++)
            hits[at] = (uint8_t)((uint8_t)text[at] - low) <= width;
        uint64_t mask = 0;
        for (size_t at = 0; at < SCAN_BLOCK; at += 8)
            mask |= (uint64_t)gather_low_bits(load64(hits + at)) << at;
        masks[i] = mask;
        any |= mask;
    }
    return any;
}

static uint64_t match(const char *text, size_t blocks, uint8_t low, uint8_t width,
                      uint64_t *masks) {
#ifdef HAVE_AVX512_TWIN
    if (has_avx512())
        return match_avx512(text, blocks, low, width, masks);
#endif
#ifdef HAVE_AVX2_TWIN
    if (__builtin_cpu_supports("avx2"))
        return match_avx2(text, blocks, low, width, masks);
#endif
    return match_portable(text, blocks, low, width, masks);
}

bool scan_range(Bytes text, uint8_t low, uint8_t high, uint64_t *masks) {
    uint8_t width = (uint8_t)(high - low);
    size_t whole = text.size / SCAN_BLOCK;
    size_t rest = text.size % SCAN_BLOCK;
    uint64_t any = match(text.data, whole, low, width, masks);
    if (rest) {
        match(text.data + whole * SCAN_BLOCK, 1, low, width, &masks[whole]);
        masks[whole] &= (UINT64_C(1) << rest) - 1;
        any |= masks[whole];
    }
    return any != 0;
}

HOT_LOOP static size_t count_marks(const uint64_t *masks, size_t blocks) {
    return scan_count_marks(masks, blocks);
}

size_t scan_count(Bytes text, char byte) {
    enum { BLOCKS = 64, STRETCH = BLOCKS * SCAN_BLOCK };
    uint64_t masks[BLOCKS] = {0};
    size_t count = 0;
    while (text.size) {
        Bytes stretch = {text.data, min_size(text.size, STRETCH)};
        if (scan_byte(stretch, byte, masks))
            count += count_marks(masks, scan_blocks(stretch.size));
        text = bytes_after(text, stretch.size);
    }
    return count;
}
