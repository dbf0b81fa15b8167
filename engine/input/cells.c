#include "input/cells.h"

#include "base/twins.h"

enum { NEAR_COLUMNS = 8 };

ALWAYS_INLINE Span cell_between(size_t window, size_t start, size_t end, size_t limit) {
    return (Span){(uint32_t)(window + start), end < limit ? (uint32_t)(end - start) : NO_CELL};
}

ALWAYS_INLINE Span find_far(const uint64_t *marks, size_t window, Span row, size_t before) {
    size_t start = row.start - window;
    size_t limit = start + row.size;
    start = before ? find_mark(marks, start, before - 1, limit) + 1 : start;
    return cell_between(window, start, find_mark(marks, start, 0, limit), limit);
}

/* Most cells are near their row's start, where one word of marks holds both of their ends. */
ALWAYS_INLINE void find_near(const RowScanner *scanner, const Span *rows, size_t count,
                             size_t before, Span *cells) {
    const uint64_t *marks = scanner->marks;
    size_t window = scanner->window;
    for (size_t i = 0; i < count; i++) {
        Span row = rows[i];
        uint64_t bits = bits_from(marks, row.start - window);
        uint64_t earlier = 0;
#pragma GCC unroll 4
        for (size_t k = 0; k < before; k++, bits &= bits - 1)
            earlier = bits;
        if (LIKELY(bits))
            cells[i] = cell_between(row.start, before ? lowest_bit(earlier) + 1 : 0,
                                    lowest_bit(bits), row.size);
        else
            cells[i] = find_far(marks, window, row, before);
    }
}

#ifdef HAVE_AVX512_TWIN
enum { LANES = 8, MARKS_HELD = 2 * 512 - 64 }; /* two vectors, less the last row's word */

static bool has_short_rows(const RowScanner *scanner) {
    return scanner->next - scanner->window <= scanner->count * (MARKS_HELD / LANES);
}

/* The same for eight short rows at a time. Two vectors hold all their marks, and one shuffle of
 * bytes gives each lane the word that starts at its row. */
AVX512_TWIN static void find_near_avx512(const RowScanner *scanner, const Span *rows, size_t count,
                                         size_t before, Span *cells) {
    const uint64_t *marks = scanner->marks;
    size_t window = scanner->window;
    for (size_t i = 0; i < count; i += LANES) {
        __mmask8 there = (__mmask8)((1U << min_size(count - i, LANES)) - 1);
        Eight spans = (Eight)_mm512_maskz_loadu_epi64(there, rows + i);
        Eight starts = spans & UINT32_MAX;
        size_t skipped = (rows[i].start - window) / 8;
        const char *held = (const char *)marks + skipped;
        Eight at = starts - (window + skipped * 8);
        /* Each of a lane's bytes becomes at / 8. */
        Eight bytes = (Eight)_mm512_multishift_epi64_epi8(_mm512_set1_epi8(3), (__m512i)at);
        Eight bits = (Eight)_mm512_permutex2var_epi8(_mm512_loadu_si512(held),
                                                     (__m512i)(bytes + 0x0706050403020100),
                                                     _mm512_loadu_si512(held + 64)) >>
                     (at & 7);
        Eight earlier = bits;
        for (size_t k = 0; k < before; k++, bits &= bits - 1)
            earlier = bits;
        Eight start = 64 - (Eight)_mm512_lzcnt_epi64((__m512i)(earlier ^ bits));
        Eight end = 63 - (Eight)_mm512_lzcnt_epi64((__m512i)(bits & -bits));
        Eight sizes = (end - start) | (Eight)(end >= spans >> 32); /* all ones is NO_CELL */
        _mm512_mask_storeu_epi64(cells + i, there, (__m512i)((starts + start) | sizes << 32));
        unsigned near = _mm512_test_epi64_mask((__m512i)bits, (__m512i)(at < MARKS_HELD));
        for (unsigned far = there & ~near; UNLIKELY(far); far &= far - 1)
            cells[i + lowest_bit(far)] = find_far(marks, window, rows[i + lowest_bit(far)], before);
    }
}
#endif

/* Between runs of blanks, a cell has a mark at each end. */
ALWAYS_INLINE Span find_word(const uint64_t *marks, size_t window, Span row, size_t before) {
    size_t limit = row.start - window + row.size;
    size_t start = find_mark(marks, row.start - window, 2 * before, limit);
    return cell_between(window, start, find_mark(marks, start + 1, 0, limit), limit);
}

HOT_LOOP void cells_find(const RowScanner *scanner, const Span *rows, size_t count, size_t column,
                         Span *cells) {
    Dialect dialect = scanner->dialect;
    if (column == 0) {
        for (size_t i = 0; i < count; i++)
            cells[i] =
                (Span){rows[i].start,
                       (uint32_t)row_without_end(dialect, rows_bytes(scanner, rows[i])).size};
    } else if (dialect.separator == ' ') {
        for (size_t i = 0; i < count; i++)
            cells[i] = find_word(scanner->marks, scanner->window, rows[i], column - 1);
    } else if (column > NEAR_COLUMNS) {
        for (size_t i = 0; i < count; i++)
            cells[i] = find_far(scanner->marks, scanner->window, rows[i], column - 1);
#ifdef HAVE_AVX512_TWIN
    } else if (has_avx512() && has_short_rows(scanner)) {
        find_near_avx512(scanner, rows, count, column - 1, cells);
#endif
    } else if (column == 1) { /* a constant lets the compiler drop the inner loop */
        find_near(scanner, rows, count, 0, cells);
    } else if (column == 2) {
        find_near(scanner, rows, count, 1, cells);
    } else {
        find_near(scanner, rows, count, column - 1, cells);
    }
}
