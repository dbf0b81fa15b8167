#include "input/quotes.h"

#include "base/scan.h"
#include "base/twins.h"

enum { BLOCKS = 64, STRETCH = BLOCKS * SCAN_BLOCK };

/* Each bit becomes the parity of the bits up to it, in a word or in a vector of them. */
#define TO_RUNNING_PARITY(bits)                                                                    \
    ((bits) ^= (bits) << 1, (bits) ^= (bits) << 2, (bits) ^= (bits) << 4, (bits) ^= (bits) << 8,   \
     (bits) ^= (bits) << 16, (bits) ^= (bits) << 32)

/* One block, of which `size` bytes are text. */
ALWAYS_INLINE uint64_t follow_block(QuoteState *state, uint64_t *quotes, uint64_t breaks,
                                    size_t size) {
    for (;;) {
        uint64_t inside = *quotes;
        TO_RUNNING_PARITY(inside);
        inside ^= -(uint64_t)state->inside;
        uint64_t before_open = breaks | (*quotes & ~inside);
        uint64_t misplaced = *quotes & inside & ~(before_open << 1 | !state->mid_cell);
        if (LIKELY(!misplaced)) {
            state->inside = inside >> (size - 1) & 1;
            state->mid_cell = !(before_open >> (size - 1) & 1);
            return inside;
        }
        /* As in 5" pipe: the first such quote is just a character, which changes all after it. */
        *quotes ^= misplaced & -misplaced;
    }
}

#ifdef HAVE_AVX512_TWIN
/* Eight whole blocks at a time, as long as no quote is misplaced. Returns how many it took. */
AVX512_TWIN static size_t follow_avx512(QuoteState *state, const uint64_t *quotes,
                                        const uint64_t *breaks, size_t blocks, uint64_t *insides) {
    unsigned was_inside = state->inside, may_open = !state->mid_cell;
    size_t done = 0;
    for (; done + 8 <= blocks; done += 8) {
        Eight marks = *(const Eight *)(quotes + done), inside = marks;
        TO_RUNNING_PARITY(inside);
        /* Bit i says whether block i starts inside quotes. */
        uint64_t starts = (uint64_t)_mm512_movepi64_mask((__m512i)inside) << 1 | was_inside;
        TO_RUNNING_PARITY(starts);
        inside ^= (Eight)_mm512_movm_epi64((__mmask8)starts);
        Eight before_open = *(const Eight *)(breaks + done) | (marks & ~inside);
        unsigned carries = (unsigned)_mm512_movepi64_mask((__m512i)before_open) << 1 | may_open;
        Eight allowed = before_open << 1 | (Eight)_mm512_maskz_set1_epi64((__mmask8)carries, 1);
        if (_mm512_test_epi64_mask((__m512i)(marks & inside), (__m512i)~allowed))
            break;
        *(Eight *)(insides + done) = inside;
        was_inside = starts >> 8 & 1;
        may_open = carries >> 8;
    }
    *state = (QuoteState){was_inside, !may_open};
    return done;
}
#endif

HOT_LOOP bool quotes_follow(QuoteState *state, uint64_t *quotes, const uint64_t *breaks,
                            size_t size, uint64_t *inside) {
    size_t done = 0;
#ifdef HAVE_AVX512_TWIN
    if (has_avx512())
        done = follow_avx512(state, quotes, breaks, size / SCAN_BLOCK, inside);
#endif
    QuoteState now = *state;
    uint64_t stray = 0;
    for (size_t i = done; i < scan_blocks(size); i++) {
        uint64_t kept = quotes[i];
        inside[i] =
            follow_block(&now, &kept, breaks[i], min_size(size - i * SCAN_BLOCK, SCAN_BLOCK));
        stray |= kept ^ quotes[i];
        quotes[i] = kept;
    }
    *state = now;
    return stray != 0;
}

static size_t end_after_last(Bytes text, char byte) {
    const char *last = memrchr(text.data, byte, text.size);
    return last ? (size_t)(last - text.data) + 1 : 0;
}

static size_t last_end_without_quotes(Dialect dialect, Bytes text, QuoteState *state) {
    char last = text.data[text.size - 1];
    state->mid_cell =
        last != dialect.separator && last != '\n' && !(dialect.cr_ends && last == '\r');
    if (state->inside)
        return 0;
    size_t end = end_after_last(text, '\n');
    if (dialect.cr_ends && end < text.size)
        end += end_after_last((Bytes){text.data + end, text.size - end - 1}, '\r');
    return end;
}

/* Takes one stretch of the text, `from` bytes in, and moves `end` past the rows that end in it. */
HOT_LOOP static void follow_stretch(Dialect dialect, Bytes text, size_t from, QuoteState *state,
                                    size_t *end) {
    Bytes stretch = {text.data + from, min_size(text.size - from, STRETCH)};
    uint64_t quotes[BLOCKS], inside[BLOCKS];
    uint64_t breaks[BLOCKS] = {0}, ends[BLOCKS] = {0}, returns[BLOCKS] = {0};
    scan_byte(stretch, '"', quotes);
    scan_byte(stretch, dialect.separator, breaks);
    scan_byte(stretch, '\n', ends);
    if (dialect.cr_ends)
        scan_byte(stretch, '\r', returns);
    for (size_t i = 0; i < BLOCKS; i++) {
        ends[i] |= returns[i];
        breaks[i] |= ends[i];
    }
    quotes_follow(state, quotes, breaks, stretch.size, inside);
    size_t last = stretch.size - 1;
    if (from + stretch.size == text.size && stretch.data[last] == '\r')
        ends[last / SCAN_BLOCK] &= ~(UINT64_C(1) << last % SCAN_BLOCK);
    for (size_t i = scan_blocks(stretch.size); i-- > 0;) {
        if (ends[i] & ~inside[i]) {
            *end = from + i * SCAN_BLOCK + bit_width(ends[i] & ~inside[i]);
            return;
        }
    }
}

size_t quotes_last_row_end(Dialect dialect, Bytes text, QuoteState *state) {
    if (text.size == 0)
        return 0;
    if (!dialect.quotes || !memchr(text.data, '"', text.size))
        return last_end_without_quotes(dialect, text, state);
    size_t end = 0;
    for (size_t from = 0; from < text.size; from += STRETCH)
        follow_stretch(dialect, text, from, state, &end);
    return end;
}
