#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "key/calendar.h"
#include "key/decimal.h"
#include "key/unicode.h"
#include "key_laws.h"
#include "seeded.h"

static Buffer encode(riffle_field field, const char *value) {
    Error error = {0};
    Buffer key = {0};
    KeyCoder *coder = key_coder_new(&field, 1, &error);
    assert_non_null(coder);
    const char *problem = key_add(coder, 0, riffle_string(value), &key);
    if (problem)
        fail_msg("%s %s", value, problem);
    key_coder_free(coder);
    return key;
}

static void assert_prints(riffle_field field, const char *value, const char *expected) {
    Buffer key = encode(field, value), text = {0};
    key_print_field(&field, buffer_bytes(&key), &text);
    buffer_add_byte(&text, '\0');
    assert_string_equal(text.data, expected);
    riffle_buffer_free(&key);
    riffle_buffer_free(&text);
}

static void numbers_print_canonically(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"-1.5E+1", "-15"},
        {".097", "0.097"},
        {"011", "11"},
        {"1e6", "1000000"},
        {"1,234.50", "1234.5"},
        {"12,34,567", "1234567"},
        {"1'234", "1234"},
        {"1 234", "1234"},
        {"$12", "12"},
        {"-$12", "-12"},
        {"12 €", "12"},
        {"5%", "0.05"},
        {"(3.5)", "-3.5"},
        {"($3.50)", "-3.5"},
        {"−3", "-3"},
        {"3.5-", "-3.5"},
        {"-0.0", "0"},
        {"-Infinity", "-inf"},
        {"25e-300", "2.5e-299"},
        {"-1e999", "-1e999"},
        {"N/A", ""},
        {"18446744073709551617", "18446744073709551617"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_prints((riffle_field){.kind = RIFFLE_NUM, .descending = i % 2}, cases[i][0],
                      cases[i][1]);
    assert_prints((riffle_field){.kind = RIFFLE_NUM, .decimal_comma = true}, "1.234,50", "1234,5");
    assert_prints((riffle_field){.kind = RIFFLE_SIZE}, "1.5K", "1536");
    assert_prints((riffle_field){.kind = RIFFLE_SIZE}, "1 YiB", "1208925819614629174706176");
    assert_prints((riffle_field){.kind = RIFFLE_LEADING_NUM}, "  5,100 x", "5");
    assert_prints((riffle_field){.kind = RIFFLE_LEADING_NUM, .column = 1}, "5,100", "5100");
}

static void dates_print_canonically(void **state) {
    (void)state;
    static const char *const days[] = {"2024-01-31",
                                       "2024/1/31",
                                       "31.01.2024",
                                       "31. 1. 2024",
                                       "1/31/24",
                                       "20240131",
                                       "31 Jan 2024",
                                       "31-JAN-24",
                                       "Jan 31, 2024",
                                       "January 31st, 2024",
                                       "2024年1月31日",
                                       "2024-01-30T24:00",
                                       "Wednesday, 31 January 2024",
                                       "1/31/2024 12:00 AM"};
    static const char *const times[] = {"2024-01-31 21:05:30",
                                        "2024-02-01T02:35:30+05:30",
                                        "20240131T210530Z",
                                        "1/31/24 9:05:30 PM",
                                        "31/Jan/2024:13:05:30 -0800",
                                        "Wed, 31 Jan 2024 21:05:30 GMT",
                                        "Wed Jan 31 21:05:30 UTC 2024"};
    riffle_field field = {.kind = RIFFLE_DATE};
    for (size_t i = 0; i < COUNT_OF(days); i++)
        assert_prints(field, days[i], "2024-01-31");
    for (size_t i = 0; i < COUNT_OF(times); i++)
        assert_prints(field, times[i], "2024-01-31T21:05:30");
    assert_prints(field, "0001-01-01T00:00:00.050", "0001-01-01T00:00:00.05");
    field.format = "dmy1930";
    assert_prints(field, "3/4/55", "1955-04-03");
    field.format = "%m.%Y";
    assert_prints(field, "03.2024", "2024-03-01");
}

static void a_date_prints_as_iso_whatever_its_pattern(void **state) {
    (void)state;
    riffle_field field = {.kind = RIFFLE_DATE, .format = "%e%Z"};
    assert_prints(field, "4 UTC", "2000-01-04");
    assert_null(key_broken_law(&field, riffle_string("4 UTC")));
}

static void misfits_are_refused(void **state) {
    (void)state;
    static const struct {
        riffle_kind kind;
        const char *values[12];
    } cases[] = {
        {RIFFLE_NUM, {"2O", ".", "1,23", "0,123", "1.2.3", "1e", "(-3)", "(3", "--1", "$", "1 2"}},
        {RIFFLE_INT, {"1.5", "inf", "9223372036854775808", "-9223372036854775809", "1e19"}},
        {RIFFLE_SIZE, {"K", "5m", "1KK"}},
        {RIFFLE_DATE,
         {"2023-02-29", "1900-02-29", "2024-13-01", "2024-01-00", "03/04/2024", "1/31/55",
          "2024-01-31T25:00", "2024-01-31 10:60:00", "1/31/2024 13:00 PM", "31 Jax 2024", "7"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error = {0};
        Buffer key = {0};
        riffle_field field = {.kind = cases[i].kind};
        KeyCoder *coder = key_coder_new(&field, 1, &error);
        for (const char *const *value = cases[i].values; *value; value++)
            if (!key_add(coder, 0, riffle_string(*value), &key))
                fail_msg("%s was accepted", *value);
        key_coder_free(coder);
    }
}

static void usual_keys_are_short(void **state) {
    (void)state;
    static const struct {
        riffle_kind kind;
        const char *value;
        size_t size;
    } cases[] = {{RIFFLE_TEXT, "Bob", 4},        {RIFFLE_INT, "200", 1},
                 {RIFFLE_NUM, "25", 2},          {RIFFLE_NUM, "-1234.56", 4},
                 {RIFFLE_DATE, "2024-01-31", 3}, {RIFFLE_DATE, "2024-01-31 10:20:30", 6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer key = encode((riffle_field){.kind = cases[i].kind}, cases[i].value);
        assert_int_equal(key.size, cases[i].size);
        riffle_buffer_free(&key);
    }
}

static void ints_keep_their_order_and_value(void **state) {
    (void)state;
    int64_t numbers[64 * 4];
    size_t count = 0;
    for (int bit = 63; bit > 1; bit--) {
        numbers[count++] = (int64_t) - (UINT64_C(1) << bit);
        numbers[count++] = (int64_t)(1 - (UINT64_C(1) << bit));
    }
    for (int bit = 1; bit < 63; bit++) {
        numbers[count++] = (INT64_C(1) << bit) - 1;
        numbers[count++] = INT64_C(1) << bit;
    }
    numbers[count++] = INT64_MAX;
    for (int choice = 0; choice < 4; choice++) {
        riffle_field field = {.kind = choice & 1 ? RIFFLE_INT : RIFFLE_NUM,
                              .descending = choice & 2};
        Buffer keys[2] = {0};
        for (size_t i = 0; i < count; i++) {
            int64_t back;
            keys[i % 2].size = 0;
            key_add_int(&field, numbers[i], &keys[i % 2]);
            assert_true(key_to_int(&field, buffer_bytes(&keys[i % 2]), &back));
            assert_int_equal(back, numbers[i]);
            int order = bytes_compare(buffer_bytes(&keys[i % 2]), buffer_bytes(&keys[1 - i % 2]));
            assert_true(i == 0 || (field.descending ? order < 0 : order > 0));
        }
        riffle_buffer_free(&keys[0]);
        riffle_buffer_free(&keys[1]);
    }
}

static void calendar_agrees_with_the_c_library(void **state) {
    (void)state;
    for (uint32_t year = 0; year <= 9999; year += year % 100 == 0 ? 1 : 11) {
        for (uint32_t month = 1; month <= 12; month++) {
            for (uint32_t day = 28; day <= 32; day++) {
                struct tm time = {
                    .tm_year = (int)year - 1900, .tm_mon = (int)month - 1, .tm_mday = (int)day};
                time_t seconds = timegm(&time);
                assert_int_equal(calendar_has(year, month, day), time.tm_mday == (int)day);
                assert_int_equal(calendar_day(year, month, day) * 86400, seconds);
            }
        }
    }
}

static void assert_normalizes_as_icu(Unicode *unicode, const UChar32 codes[3], bool fold) {
    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2 *nfc = unorm2_getNFCInstance(&status);
    UChar wide[64], normal[64];
    char given[64], expected[128];
    u_strFromUTF32(wide, 64, NULL, codes, 3, &status);
    u_strToUTF8(given, sizeof given, NULL, wide, -1, &status);
    unorm2_normalize(nfc, wide, -1, normal, 64, &status);
    if (fold) {
        u_strFoldCase(wide, 64, normal, -1, 0, &status);
        unorm2_normalize(nfc, wide, -1, normal, 64, &status);
    }
    u_strToUTF8(expected, sizeof expected, NULL, normal, -1, &status);
    Bytes text = riffle_string(given);
    assert_true(U_SUCCESS(status) && unicode_normalize(unicode, &text, fold));
    if (!bytes_equal(text, riffle_string(expected)))
        fail_msg("U+%X U+%X U+%X", codes[0], codes[1], codes[2]);
}

static void shortcuts_agree_with_icu_on_every_character(void **state) {
    (void)state;
    Unicode unicode = {0};
    for (UChar32 code = 1; code < 0x30000; code = code == 0xD7FF ? 0xE000 : code + 1) {
        for (int fold = 0; fold < 2; fold++) {
            assert_normalizes_as_icu(&unicode, (UChar32[]){'E', code, 'x'}, fold);
            assert_normalizes_as_icu(&unicode, (UChar32[]){0x1112, code, 0x0316}, fold);
        }
    }
    unicode_free(&unicode);
}

/* Fills a pattern in which # is any digit, often 0, then cuts it short or spoils it now and then.
 */
static Bytes random_value(char text[256]) {
    static const char *const patterns[] = {"#######################",
                                           "-###################",
                                           "#.#######################",
                                           "-####.##",
                                           "0.000##########",
                                           "#########.#########",
                                           "##,####",
                                           "####-0#-##",
                                           "20##-1#-1#T##:##:##Z",
                                           "19##-0#-2# 1#:##:##",
                                           "2024-01-0#T0#:1#:2#.###-0#:30",
                                           "#,###,###.#e-##",
                                           "##.#K",
                                           "Az@[`{ file##.Z##",
                                           "e\u0301\u00C5\u212B\u1E9E\xFF\x01#"};
    const char *pattern = patterns[below(COUNT_OF(patterns))];
    size_t size = max_size(strlen(pattern), 1);
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(pattern[i] != '#' ? pattern[i] : below(3) ? '0' + (int)below(10) : '0');
    if (below(4) == 0)
        text[below(size)] = " -.,:/+e\0"[below(9)];
    return (Bytes){text, below(2) ? size : below(size)};
}

static void every_kind_keeps_the_laws(void **state) {
    (void)state;
    char text[256] = "";
    for (int round = 0; round < 200000; round++) {
        riffle_field field = {.kind = (riffle_kind)(round % (RIFFLE_LEADING_SIZE + 1)),
                              .column = below(2),
                              .descending = below(2),
                              .ignore_case = below(2),
                              .decimal_comma = below(4) == 0};
        Bytes value = random_value(text);
        const char *law = key_broken_law(&field, value);
        if (law)
            fail_msg("%s as %s: not so that %s", riffle_quote(value).text,
                     riffle_kind_name(field.kind), law);
    }
}

static void small_decimals_agree_with_the_full_parser(void **state) {
    (void)state;
    char text[256] = "";
    int accepted = 0;
    for (int round = 0; round < 100000; round++) {
        Bytes value = random_value(text);
        int64_t mantissa, expected;
        int scale;
        Decimal number;
        if (!decimal_parse_small(value, round % 2, &mantissa, &scale))
            continue;
        accepted++;
        assert_true(decimal_parse(value, round % 2, &number));
        assert_int_equal(scale, number.scale);
        assert_true(decimal_to_int(&number, scale, &expected));
        assert_int_equal(mantissa, expected);
    }
    assert_true(accepted > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_print_canonically),
        cmocka_unit_test(dates_print_canonically),
        cmocka_unit_test(a_date_prints_as_iso_whatever_its_pattern),
        cmocka_unit_test(misfits_are_refused),
        cmocka_unit_test(usual_keys_are_short),
        cmocka_unit_test(ints_keep_their_order_and_value),
        cmocka_unit_test(calendar_agrees_with_the_c_library),
        cmocka_unit_test(shortcuts_agree_with_icu_on_every_character),
        cmocka_unit_test(every_kind_keeps_the_laws),
        cmocka_unit_test(small_decimals_agree_with_the_full_parser),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
