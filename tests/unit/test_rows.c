/* The bitmap scanner against a byte-at-a-time reading of the same rules, on seeded random text. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/scan.h"
#include "input/cells.h"
#include "input/quotes.h"
#include "seeded.h"

enum { MOST_TEXT = 20000, TRIALS = 600, VECTOR_TEXT = 8 * SCAN_BLOCK };

static char text[MOST_TEXT + PADDING];

/* Turns nearly all quotes in the middle of a cell into letters, as in a sound table. */
static void mend_quotes(size_t size) {
    bool inside = false;
    for (size_t i = 0; i < size; i++) {
        bool tries_edge = i % VECTOR_TEXT == 0 && below(4) == 0;
        if (tries_edge)
            text[i] = '"';
        if (text[i] != '"')
            continue;
        if (inside || !i || strchr(",\n\"", text[i - 1]))
            inside = !inside;
        else if (!tries_edge && below(500))
            text[i] = 'q';
    }
}

/* Each text has its own density, so that some have rows longer than a block or a window. */
static Bytes random_text(void) {
    static const char specials[] = ",,\"\"\n\n\r \t\1\xC3";
    size_t size = 1 + below(below(4) ? 300 : MOST_TEXT);
    size_t sparseness = (size_t)1 << below(below(8) ? 4 : 12);
    for (size_t i = 0; i < size + PADDING; i++)
        text[i] = (char)(below(sparseness + 1) ? 'a' : specials[below(sizeof specials - 1)]);
    if (below(2))
        mend_quotes(size);
    return (Bytes){text, size};
}

/* The end of the row that starts at `at`, or 0 if it has none. */
static size_t plain_row_end(Dialect dialect, Bytes all, size_t at) {
    enum { CELL_START, BARE, QUOTED, JUST_CLOSED } state = CELL_START;
    for (; at < all.size; at++) {
        char byte = all.data[at];
        if (state == QUOTED)
            state = byte == '"' ? JUST_CLOSED : QUOTED;
        else if (byte == '"' && dialect.quotes && state != BARE)
            state = QUOTED;
        else if (byte == '\n')
            return at + 1;
        else if (byte == '\r' && dialect.cr_ends)
            return at + 1 + (at + 1 < all.size && all.data[at + 1] == '\n');
        else
            state = byte == dialect.separator ? CELL_START : BARE;
    }
    return 0;
}

static const Dialect dialects[] = {
    {',', true, true, true},  {',', false, true, true}, {' ', false, true, true},
    {0, false, false, false}, {0, false, true, false},  {',', true, false, false},
};

static void check_cells(const RowScanner *scanner, Span span) {
    Bytes row = row_without_end(scanner->dialect, rows_bytes(scanner, span));
    size_t column = 1;
    Span found;
    for (Bytes cell; row_next_cell(scanner->dialect, &row, &cell); column++) {
        cells_find(scanner, &span, 1, column, &found);
        assert_ptr_equal(text + found.start, cell.data);
        assert_int_equal(found.size, cell.size);
        bool goes_on = cell_is_quoted(scanner->dialect, cell) &&
                       memchr(cell.data + 1, '"', cell.size - 1) != cell.data + cell.size - 1;
        if (goes_on || memchr(cell.data, 1, cell.size) || memchr(cell.data, 0xC3, cell.size))
            assert_true(scanner->any_odd && !cell_is_plain(scanner->odd, scanner->window, found));
    }
    cells_find(scanner, &span, 1, column, &found);
    assert_int_equal(found.size, NO_CELL);
}

/* Many rows at a time give what each gives alone, whichever of them are asked for. */
static void check_columns(const RowScanner *scanner) {
    static Span rows[MOST_TEXT], cells[MOST_TEXT];
    size_t count = 0, step = 1 + below(2) * below(20);
    for (size_t i = below(3); i < scanner->count; i += 1 + below(step))
        rows[count++] = scanner->rows[i];
    for (size_t column = 0; column <= 10; column++) {
        cells_find(scanner, rows, count, column, cells);
        for (size_t i = 0; i < count; i++) {
            Span alone;
            cells_find(scanner, &rows[i], 1, column, &alone);
            assert_int_equal(cells[i].size, alone.size);
            assert_true(alone.size == NO_CELL || cells[i].start == alone.start);
        }
    }
}

static void rows_and_cells_agree(void **state) {
    (void)state;
    RowScanner scanner = {0};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        Dialect dialect = dialects[trial % COUNT_OF(dialects)];
        Bytes all = random_text();
        rows_start(&scanner, dialect, all);
        size_t index = 0;
        for (size_t start = 0, end; (end = plain_row_end(dialect, all, start)); start = end) {
            if (dialect.skip_blank && row_is_blank(dialect, (Bytes){text + start, end - start}))
                continue;
            if (index == scanner.count) {
                assert_true(rows_next(&scanner));
                check_columns(&scanner);
                index = 0;
            }
            Span row = scanner.rows[index++];
            assert_int_equal(row.start, start);
            assert_int_equal(row.size, end - start);
            if (dialect.skip_blank)
                check_cells(&scanner, row);
        }
        assert_int_equal(index, scanner.count);
        assert_false(rows_next(&scanner));
    }
    rows_free(&scanner);
}

static void the_last_row_end_is_found_across_any_cut(void **state) {
    (void)state;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        Dialect dialect = dialects[trial % COUNT_OF(dialects)];
        Bytes all = random_text();
        size_t cut = below(all.size);
        size_t expected = cut;
        for (size_t end = 0; (end = plain_row_end(dialect, all, end));)
            if (end > cut && (end < all.size || text[end - 1] == '\n'))
                expected = end;
        QuoteState quotes = {0};
        quotes_last_row_end(dialect, (Bytes){text, cut}, &quotes);
        assert_int_equal(cut + quotes_last_row_end(dialect, bytes_after(all, cut), &quotes),
                         expected);
    }
}

static void every_range_of_bytes_is_marked(void **state) {
    (void)state;
    for (size_t i = 0; i < 256; i++)
        text[i] = (char)(i * 37);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        uint8_t low = (uint8_t)below(256);
        uint8_t high = (uint8_t)below(256);
        size_t size = 193 + below(64);
        uint64_t masks[4];
        scan_range((Bytes){text, size}, low, high, masks);
        for (size_t i = 0; i < 256; i++) {
            uint8_t byte = (uint8_t)text[i];
            bool within = low <= high ? byte >= low && byte <= high : byte >= low || byte <= high;
            assert_int_equal(masks[i / 64] >> i % 64 & 1, within && i < size);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_and_cells_agree),
        cmocka_unit_test(the_last_row_end_is_found_across_any_cut),
        cmocka_unit_test(every_range_of_bytes_is_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
