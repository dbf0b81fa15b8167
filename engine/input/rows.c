/* A window is scanned once for each kind of byte that matters, giving one bitmap each. Those are
 * combined into the bitmaps of row ends and cell ends, 64 bytes at a step. A window always starts
 * at a row's start, so nothing carries over from the one before. */
#include "input/rows.h"

#include "base/places.h"
#include "base/scan.h"
#include "base/tuning.h"
#include "input/quotes.h"

typedef struct {
    Bytes text;
    size_t blocks;
    uint64_t *ends, *marks, *odd, *returns, *quotes, *inside, *breaks;
} Window;

enum { BITMAPS = 7, SPARE_WORDS = 3 }; /* clear ones, after each bitmap */

void rows_start(RowScanner *scanner, Dialect dialect, Bytes text) {
    scanner->dialect = dialect;
    scanner->text = text;
    scanner->next = scanner->count = scanner->blank_rows = 0;
}

static bool open_window(RowScanner *scanner, size_t size, Window *window) {
    size_t blocks = scan_blocks(size);
    size_t stride = blocks + SPARE_WORDS;
    uint64_t *words = buffer_resize(&scanner->bitmaps, BITMAPS * stride * sizeof *words);
    if (!words)
        return false;
    *window = (Window){.text = {scanner->text.data + scanner->next, size},
                       .blocks = blocks,
                       .ends = words,
                       .marks = words + stride,
                       .odd = words + 2 * stride,
                       .returns = words + 3 * stride,
                       .quotes = words + 4 * stride,
                       .inside = words + 5 * stride,
                       .breaks = words + 6 * stride};
    for (size_t i = 0; i < BITMAPS; i++)
        memset(words + i * stride + blocks, 0, SPARE_WORDS * sizeof *words);
    return true;
}

/* A row ends after its LF or lone CR, while its last cell ends before the CR of a CRLF. */
static void mark_returns(const Window *window, bool feed_follows) {
    uint64_t carry = 0;
    for (size_t i = 0; i < window->blocks; i++) {
        uint64_t feeds = window->ends[i];
        uint64_t returns = window->returns[i];
        uint64_t before_feed = feeds >> 1 | window->ends[i + 1] << 63;
        window->ends[i] = feeds | (returns & ~before_feed);
        window->marks[i] |= returns | (feeds & ~(returns << 1 | carry));
        carry = returns >> 63;
    }
    size_t last = window->text.size - 1;
    if (feed_follows && window->text.data[last] == '\r')
        window->ends[last / SCAN_BLOCK] &= ~(UINT64_C(1) << last % SCAN_BLOCK);
}

/* Runs of blanks: a mark goes wherever the text changes between blank and not. */
static void mark_words(const Window *window, bool has_returns) {
    uint64_t *tabs = window->quotes; /* free, as such tables have no quoting */
    scan_byte(window->text, '\t', tabs);
    uint64_t carry = 0;
    for (size_t i = 0; i < window->blocks; i++) {
        uint64_t returns = has_returns ? window->returns[i] : 0;
        uint64_t word = ~(window->marks[i] | tabs[i] | window->ends[i] | returns);
        window->marks[i] = word ^ (word << 1 | carry);
        carry = word >> 63;
    }
}

typedef uint64_t FourBlocks __attribute__((vector_size(32), aligned(8), may_alias));
#define FOUR_AT(bitmap, block) (*(FourBlocks *)((bitmap) + (block)))
#define ANY_OF(four) (((four)[0] | (four)[1] | (four)[2] | (four)[3]) != 0)

/* Four blocks at a time, which may take in the spare words on either side of a bitmap. */
HOT_LOOP static void drop_quoted(RowScanner *scanner, const Window *shared) {
    const Window window = *shared;
    for (size_t i = 0; i < window.blocks; i += 4)
        FOUR_AT(window.breaks, i) = FOUR_AT(window.marks, i) | FOUR_AT(window.ends, i);
    bool misplaced = quotes_follow(&(QuoteState){0}, window.quotes, window.breaks, window.text.size,
                                   window.inside);
    FourBlocks any_odd = {0}, any_stray = {0};
    for (size_t i = 0; i < window.blocks; i += 4) {
        FourBlocks quotes = FOUR_AT(window.quotes, i), inside = FOUR_AT(window.inside, i);
        FourBlocks closes = quotes & ~inside;
        FourBlocks closes_before = FOUR_AT(window.quotes - 1, i) & ~FOUR_AT(window.inside - 1, i);
        /* A cell that goes on after a closing quote needs more than its outer quotes taken off. */
        FourBlocks goes_on = (closes << 1 | closes_before >> 63) & ~FOUR_AT(window.breaks, i);
        FOUR_AT(window.marks, i) &= ~inside;
        FOUR_AT(window.ends, i) &= ~inside;
        FOUR_AT(window.odd, i) |= goes_on;
        any_odd |= goes_on;
        any_stray |= goes_on & ~quotes;
    }
    scanner->stray_quotes = misplaced || ANY_OF(any_stray);
    scanner->any_odd |= ANY_OF(any_odd);
}

static void mark_window(RowScanner *scanner, const Window *window) {
    Dialect dialect = scanner->dialect;
    Bytes text = window->text;
    scan_byte(text, '\n', window->ends);
    bool has_returns = dialect.cr_ends && scan_byte(text, '\r', window->returns);
    scanner->stray_quotes = scanner->any_odd = false;
    if (dialect.separator || scanner->find_odd)
        scanner->any_odd = scan_range(text, 0x80, 1, window->odd);
    if (dialect.separator)
        scan_byte(text, dialect.separator, window->marks);
    else
        memset(window->marks, 0, window->blocks * sizeof *window->marks);
    if (has_returns) {
        bool more = scanner->next + text.size < scanner->text.size;
        mark_returns(window, more && text.data[text.size] == '\n');
    } else {
        for (size_t i = 0; i < window->blocks; i++)
            window->marks[i] |= window->ends[i];
    }
    if (dialect.separator == ' ')
        mark_words(window, has_returns);
    else if (dialect.quotes && scan_byte(text, '"', window->quotes))
        drop_quoted(scanner, window);
}

/* Turns each listed end into its row's start and size. */
static void keep_rows(RowScanner *scanner, size_t count) {
    const uint32_t *ends = ARRAY_OF(const uint32_t, scanner->ends);
    Span *rows = ARRAY_OF(Span, scanner->spans);
    Dialect dialect = scanner->dialect;
    const char *text = scanner->text.data;
    uint32_t start = (uint32_t)scanner->next;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Span row = {start, ends[i] - start};
        start += row.size;
        char first = text[row.start];
        bool may_be_blank = (uint8_t)first <= ' ' || first == dialect.separator;
        if (UNLIKELY(dialect.skip_blank && may_be_blank) &&
            row_is_blank(dialect, rows_bytes(scanner, row)))
            continue;
        rows[kept++] = row;
    }
    scanner->rows = rows;
    scanner->count = kept;
    scanner->blank_rows += count - kept;
    scanner->window = scanner->next;
    scanner->next = start;
}

bool rows_next(RowScanner *scanner) {
    scanner->count = 0;
    for (size_t size = SCAN_WINDOW; scanner->count == 0;) {
        size_t left = scanner->text.size - scanner->next;
        Window window;
        if (left == 0 || !open_window(scanner, min_size(size, left), &window))
            return false;
        mark_window(scanner, &window);
        scanner->marks = window.marks;
        scanner->odd = window.odd;
        size_t count =
            places_list(window.ends, window.blocks, (uint32_t)scanner->next + 1, &scanner->ends);
        if (count && buffer_resize(&scanner->spans, count * sizeof(Span)))
            keep_rows(scanner, count);
        else if (size < left && !rows_failed(scanner))
            size *= 4; /* one row is longer than the window */
        else
            return false;
    }
    return true;
}

bool rows_failed(const RowScanner *scanner) {
    return scanner->bitmaps.failed || scanner->ends.failed || scanner->spans.failed;
}

void rows_free(RowScanner *scanner) {
    riffle_buffer_free(&scanner->bitmaps);
    riffle_buffer_free(&scanner->ends);
    riffle_buffer_free(&scanner->spans);
}
