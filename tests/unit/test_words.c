/* Word splitting, held against ICU's break iterator run on the whole text. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>

#include "base/places.h"
#include "seeded.h"
#include "words/chars.h"
#include "words/words.h"

enum { LONGEST_TEXT = 1 << 15 };

static void note_word(void *found, Bytes word) {
    riffle_append(found, word);
    buffer_add_byte(found, '|');
}

static void note_words(void *found, const Bytes *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        note_word(found, words[i]);
}

static const char *split(Splitter *splitter, Buffer *found, Bytes text) {
    Buffer padded = {0};
    riffle_append(&padded, text);
    memset(padded.data + padded.size, 'x', PADDING); /* what follows the text must not count */
    found->size = 0;
    assert_true(words_split(splitter, buffer_bytes(&padded)));
    buffer_add_byte(found, '\0');
    riffle_buffer_free(&padded);
    return found->data;
}

static void assert_words(const Lexicon *lexicon, const char *text, const char *expected) {
    Buffer found = {0};
    Splitter *splitter = words_new(lexicon, note_words, &found);
    assert_string_equal(split(splitter, &found, riffle_string(text)), expected);
    words_free(splitter);
    riffle_buffer_free(&found);
}

static bool has_letter_or_digit(Bytes word) {
    for (size_t at = 0; at < word.size;) {
        UChar32 code = chars_next(word, &at);
        int rule = u_getIntPropertyValue(code, UCHAR_WORD_BREAK);
        bool letter = u_isalnum(code) || u_charType(code) == U_LETTER_NUMBER;
        if (rule == U_WB_NUMERIC || rule == U_WB_ALETTER || (letter && rule != U_WB_EXTEND))
            return true;
    }
    return false;
}

static const char *split_by_icu(UBreakIterator *breaker, Buffer *found, Bytes text) {
    static UChar units[LONGEST_TEXT];
    UErrorCode status = U_ZERO_ERROR;
    int32_t length;
    u_strFromUTF8(units, LONGEST_TEXT, &length, text.data, (int32_t)text.size, &status);
    for (int32_t i = 0; i < length; i++)
        if (u_strchr(u"@:﹕：", units[i]))
            units[i] = ' ';
    ubrk_setText(breaker, units, length, &status);
    found->size = 0;
    for (int32_t start = 0, end; (end = ubrk_next(breaker)) != UBRK_DONE; start = end) {
        static char word[LONGEST_TEXT];
        u_strToUTF8(word, LONGEST_TEXT, NULL, units + start, end - start, &status);
        if (has_letter_or_digit(riffle_string(word)))
            note_word(found, riffle_string(word));
    }
    assert_true(U_SUCCESS(status));
    buffer_add_byte(found, '\0');
    return found->data;
}

static void add_character(Buffer *text, UChar32 code) {
    char bytes[8];
    UErrorCode status = U_ZERO_ERROR;
    UChar units[3];
    u_strFromUTF32(units, 3, NULL, &code, 1, &status);
    riffle_append(text, riffle_string(u_strToUTF8(bytes, 8, NULL, units, -1, &status)));
}

static void assert_like_icu(int rounds, UChar32 (*draw)(void)) {
    Lexicon lexicon = {.keep_case = true};
    Buffer text = {0}, found = {0}, expected = {0};
    Splitter *splitter = words_new(&lexicon, note_words, &found);
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *breaker = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    for (int round = 1; round <= rounds; round++) {
        text.size = 0;
        for (size_t left = below(round % 500 ? 150 : 10000); left; left--)
            add_character(&text, draw());
        assert_string_equal(split(splitter, &found, buffer_bytes(&text)),
                            split_by_icu(breaker, &expected, buffer_bytes(&text)));
    }
    ubrk_close(breaker);
    words_free(splitter);
    riffle_buffer_free(&text);
    riffle_buffer_free(&found);
    riffle_buffer_free(&expected);
}

static UChar32 draw_ascii(void) {
    static const char common[] = "aaZZ0077__..,,;''\":@- \n";
    return below(4) ? common[below(sizeof common - 1)] : (UChar32)(1 + below(127));
}

static UChar32 draw_familiar(void) {
    static const UChar some[] = u"éÉßяЖλ’‘“”—…·，．：Ａ９٣٬‿"
                                u"\u00a0\u202f\u0301\u00ad\u200d\u05d0中文のカ한ไท";
    return below(3) ? draw_ascii() : some[below(COUNT_OF(some) - 1)];
}

static UChar32 draw_any(void) {
    UChar32 code = (UChar32)(1 + below(below(2) ? 0x3400 : 0x20000));
    return below(4) || U_IS_SURROGATE((uint32_t)code) ? draw_ascii() : code;
}

static void ascii_splits_as_icu_does(void **state) {
    (void)state;
    assert_like_icu(5000, draw_ascii);
}

static void mixed_scripts_split_as_icu_does(void **state) {
    (void)state;
    assert_like_icu(3000, draw_familiar);
    assert_like_icu(3000, draw_any);
}

static void words_are_folded(void **state) {
    (void)state;
    Lexicon lexicon = {0};
    assert_words(&lexicon, "The THE ｔＨｅ me@Example.org", "the|the|the|me|example.org|");
    assert_words(&lexicon, "CAFÉ cafe\u0301 Straße co\u00adop", "café|café|strasse|coop|");
    assert_words(&lexicon, "น้ำ mot\u202f! ___ Acme™", "น้ำ|mot|acme|");
    lexicon.keep_case = true;
    assert_words(&lexicon, "The ｔＨｅ", "The|ｔＨｅ|");
}

static void other_modes_change_nothing(void **state) {
    (void)state;
    assert_words(&(Lexicon){.mode = RIFFLE_WORDS_SPACE}, "A, b\tc\fd\ve\r\xff\x01\n",
                 "A,|b|c|d\ve|\xff\x01|");
    assert_words(&(Lexicon){.mode = RIFFLE_WORDS_LETTERS}, "Don't 3x_É e\u0301 ❤\ufe0f 中文。",
                 "Don|t|x|É|e\u0301|中文|");
}

static void assert_with_dictionary(const char *dictionary, const char *text, const char *expected) {
    Lexicon lexicon = {0};
    Error error = {0};
    assert_true(lexicon_add_dictionary(&lexicon, "words.dic", riffle_string(dictionary), &error));
    assert_words(&lexicon, text, expected);
    lexicon_free(&lexicon);
}

static void dictionary_words_stay_whole(void **state) {
    (void)state;
    assert_with_dictionary("云计算\r\n\r\n大数据", "云计算，我们的大数据",
                           "云计算|我们|的|大数据|");
    assert_with_dictionary("T恤\nC++ 3 nz\n", "买ｔ恤 c++, AT恤", "买|t恤|c++|at|恤|");
    assert_with_dictionary("cat\ndon\n14\n", "category don't 3.14", "category|don't|3.14|");
}

static void the_most_probable_path_wins(void **state) {
    (void)state;
    assert_with_dictionary("研究 90\n生命 90\n研究生 5\n命 5\n", "研究生命", "研究|生命|");
    assert_with_dictionary("研究 5\n生命 5\n研究生 90\n命 90\n", "研究生命", "研究生|命|");
    assert_with_dictionary("云 900\n计算 900\n云计算 1\n", "云计算", "云|计算|");
    assert_with_dictionary("云 900\n计算 900\n云计算 1\n云计算\n", "云计算", "云计算|");
    assert_with_dictionary("云 9\n计算 9\n云计算 900\n云计算 0\n", "云计算", "云|计算|");
}

static void broken_utf8_is_found_anywhere(void **state) {
    (void)state;
    static const char *const broken[] = {"\x80", "\xc0\x80", "\xe4\xb8", "\xed\xa0\x80", "\xff"};
    for (int before = 0; before < 70; before++) {
        for (size_t i = 0; i < COUNT_OF(broken); i++) {
            Buffer text = {0};
            riffle_printf(&text, "%*s中%*s", before / 2, "", before - before / 2, "");
            assert_null(chars_find_broken(buffer_bytes(&text)));
            riffle_printf(&text, "%s%*s", broken[i], before % 2 * 40, "");
            assert_ptr_equal(chars_find_broken(buffer_bytes(&text)), text.data + before + 3);
            riffle_buffer_free(&text);
        }
    }
}

static bool is_separator(char byte) {
    return byte && strchr(" \t\n\r\f", byte);
}

/* Runs of words' bytes and of separators, some longer than a block or two. */
static void fill_with_runs(char *text, size_t size) {
    static const char letters[] = "ab\v\0\x08\x0e\x1f!\x89\xa0\xff", separators[] = " \t\n\r\f";
    size_t longest = (size_t[]){1, 3, 12, 70, 200}[below(5)];
    for (size_t at = 0, left = 0, spaces = below(2); at < size; at++, left--) {
        if (!left) {
            spaces = !spaces;
            left = 1 + below(longest);
        }
        const char *choices = spaces ? separators : letters;
        text[at] = choices[below((spaces ? sizeof separators : sizeof letters) - 1)];
    }
}

/* The text fills its allocation, so that ASan sees a read on either side of it. */
static void the_word_reader_agrees_with_a_plain_loop(void **state) {
    (void)state;
    for (unsigned round = 0; round < 20000; round++) {
        size_t size = 1 + round % 400;
        char *text = malloc(size);
        fill_with_runs(text, size);
        riffle_word_reader words = {.rest = {text, size}};
        Bytes word = {0};
        for (size_t start = 0, end; start < size; start = end + 1) {
            for (end = start; end < size && !is_separator(text[end]);)
                end++;
            if (end == start)
                continue;
            assert_true(riffle_next_word(&words, &word));
            assert_ptr_equal(word.data, text + start);
            assert_int_equal(word.size, end - start);
            assert_ptr_equal(words.rest.data, text + end);
            assert_int_equal(words.rest.size, size - end);
        }
        assert_false(riffle_next_word(&words, &word));
        assert_false(riffle_next_word(&words, &word));
        free(text);
    }
}

static void places_are_listed_at_any_density(void **state) {
    (void)state;
    Buffer places = {0};
    for (unsigned round = 0; round < 650; round++) {
        uint64_t bitmap[10] = {0};
        uint32_t expected[COUNT_OF(bitmap) * 64];
        size_t blocks = 1 + round % COUNT_OF(bitmap), count = 0;
        for (unsigned bit = 0; bit < blocks * 64; bit++)
            if (below(64) < round / COUNT_OF(bitmap)) {
                bitmap[bit / 64] |= UINT64_C(1) << bit % 64;
                expected[count++] = round + bit;
            }
        assert_int_equal(places_list(bitmap, blocks, round, &places), count);
        assert_memory_equal(places.data, expected, count * sizeof *expected);
        riffle_buffer_free(&places);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ascii_splits_as_icu_does),
        cmocka_unit_test(mixed_scripts_split_as_icu_does),
        cmocka_unit_test(words_are_folded),
        cmocka_unit_test(other_modes_change_nothing),
        cmocka_unit_test(dictionary_words_stay_whole),
        cmocka_unit_test(the_most_probable_path_wins),
        cmocka_unit_test(broken_utf8_is_found_anywhere),
        cmocka_unit_test(the_word_reader_agrees_with_a_plain_loop),
        cmocka_unit_test(places_are_listed_at_any_density),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
