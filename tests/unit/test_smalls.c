#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <regex.h>
#include <stdlib.h>

#include "aggregate/smalls.h"
#include "seeded.h"

enum { CELLS = 37, ROOM = 32 };

static Small expected_small(const regex_t *plain, const char *text, SmallFormat format) {
    char digits[ROOM] = "";
    for (const char *at = text; *at; at++)
        if (*at == '-' || is_digit(*at))
            digits[strlen(digits)] = *at;
    const char *mark = strchr(text, format.comma ? ',' : '.');
    int scale = mark ? (int)strlen(mark + 1) : 0;
    if (regexec(plain, text, 0, NULL, 0) || strlen(text) > SMALL_DIGITS ||
        scale > format.largest_scale)
        return NOT_READ;
    long long value = strtoll(digits, NULL, 10);
    return value == 0 && *text == '-' ? NOT_READ : SMALL(value, scale);
}

/* Digits follow each cell, as they may in a row, to catch a read past its end. */
static Bytes random_cell(char *room) {
    static const char alphabet[] = "000112345678999..,-+e /\xb0";
    size_t size = below(below(4) ? 10 : 20);
    memset(room, '7', ROOM);
    for (size_t i = 0; i < size; i++)
        room[i] = alphabet[below(below(2) ? 17 : sizeof alphabet - 1)];
    if (below(4) == 0)
        room[0] = '-';
    return (Bytes){room, size};
}

static size_t check_some_cells(const regex_t *plain, SmallFormat format) {
    char rooms[CELLS][ROOM];
    Bytes cells[CELLS];
    Small smalls[CELLS][2];
    size_t count = below(CELLS), read = 0;
    for (size_t i = 0; i < count; i++)
        cells[i] = random_cell(rooms[i]);
    bool all = smalls_read(cells, count, format, &smalls[0][0], 2);
    for (size_t i = 0; i < count; i++) {
        Small alone = small_read(cells[i], format);
        rooms[i][cells[i].size] = '\0';
        if (smalls[i][0] != alone || alone != expected_small(plain, rooms[i], format))
            fail_msg("misread \"%s\"", rooms[i]);
        read += alone != NOT_READ;
    }
    assert_int_equal(all, read == count);
    return read;
}

static void just_the_plain_spellings_are_read(void **state) {
    (void)state;
    size_t read = 0;
    for (int comma = 0; comma < 2; comma++) {
        regex_t plain;
        assert_false(regcomp(
            &plain, comma ? "^-?(0|[1-9][0-9]*)(,[0-9]+)?$" : "^-?(0|[1-9][0-9]*)(\\.[0-9]+)?$",
            REG_EXTENDED | REG_NOSUB));
        for (int round = 0; round < 4000; round++) {
            int largest_scale = round % 4 ? LARGEST_SCALE : round % 3 - 1;
            read += check_some_cells(&plain, (SmallFormat){comma, largest_scale});
        }
        regfree(&plain);
    }
    assert_true(read > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(just_the_plain_spellings_are_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
