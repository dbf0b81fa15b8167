/* The row loop's way to a key: key_put_plain encodes the usual spellings a word at a time, to the
 * same bytes as key_add. */
#ifndef KEY_PLAIN_H
#define KEY_PLAIN_H

#include "base/sixteen.h"
#include "key/calendar.h"
#include "key/decimal.h"
#include "key/layout.h"

ALWAYS_INLINE uint64_t plain_mark_odd(const char *text) {
    return sixteen_bits((Verdicts)(*(const Sixteen *)text - 2 > 127 - 2));
}

/* Whether padded text holds only the bytes 2 to 127. Few words take the loop twice. */
ALWAYS_INLINE bool plain_is_text(Bytes text) {
    for (const size_t step = 2 * sizeof(Sixteen);; text = bytes_after(text, step)) {
        size_t plain = lowest_bit(plain_mark_odd(text.data) | plain_mark_odd(text.data + 16) << 16 |
                                  UINT64_C(1) << step);
        if (LIKELY(plain >= text.size) || plain < step)
            return plain >= text.size;
    }
}

ALWAYS_INLINE char *plain_put_text(const char *cell, size_t size, bool fold, uint64_t flip,
                                   char *out) {
    if (LIKELY(!fold && !flip)) {
        copy_padded(out, cell, size);
    } else {
        for (size_t at = 0; at < size; at += 16) {
            uint64_t first = load64(cell + at), second = load64(cell + at + 8);
            store64(out + at, (fold ? swar_lower(first) : first) ^ flip);
            store64(out + at + 8, (fold ? swar_lower(second) : second) ^ flip);
        }
    }
    return layout_put_byte(TEXT_END, flip, out + size);
}

ALWAYS_INLINE char *plain_put_int(const char *cell, size_t size, uint64_t flip, char *out) {
    bool negative = cell[0] == '-';
    cell += negative;
    size -= negative;
    if (UNLIKELY(size - 1 >= 18))
        return NULL;
    size_t first = (size - 1) % 8 + 1;
    uint64_t digits = swar_load_digits(cell);
    uint64_t others = SWAR_NON_DIGITS(digits) & swar_first(first);
    uint64_t value = swar_value(digits, first);
    for (size_t at = first; at < size; at += 8) {
        digits = swar_load_digits(cell + at);
        others |= SWAR_NON_DIGITS(digits);
        value = value * 100000000 + swar_value(digits, 8);
    }
    return others
               ? NULL
               : layout_put_int((int64_t)((value ^ layout_flip(negative)) + negative), flip, out);
}

/* Numbers of over eight characters, less the sign; `flip` has taken that into account. */
char *plain_put_long_num(const char *cell, size_t size, bool comma, uint64_t flip, char *out);

ALWAYS_INLINE char *plain_put_num(const char *cell, size_t size, bool comma, uint64_t flip,
                                  char *out) {
    /* Ages, months and the like are one pair of digits at most. */
    unsigned first = (unsigned)(uint8_t)cell[0] - '0';
    unsigned second = ((unsigned)(uint8_t)cell[1] - '0') & -(unsigned)(size - 1);
    if (size <= 2 && LIKELY(first - 1 < 9 && second <= 9)) {
        store64(out, ((NUM_EXPONENT_ZERO + size) | 2 * (10 * first + second) << 8) ^ flip);
        return out + 2;
    }
    bool negative = cell[0] == '-';
    cell += negative;
    size -= negative;
    uint64_t signed_flip = flip ^ layout_flip(negative);
    if (size > 8)
        return plain_put_long_num(cell, size, comma, signed_flip, out);
    ShortDecimal number;
    if (UNLIKELY(size == 0 || !decimal_read_short(cell, size, comma, &number)))
        return NULL;
    if (number.digits == 0)
        return layout_put_byte(NUM_ZERO, flip, out);
    size_t zeros = lowest_bit(number.digits) / 8;
    uint64_t digits = number.digits >> 8 * zeros;
    out = layout_put_byte(NUM_EXPONENT_ZERO + number.whole - zeros, signed_flip, out);
    return layout_put_digits(digits, (bit_width(digits) + 7) / 8, true, signed_flip, out);
}

/* Reads eight characters that match a pattern such as "00:00:00", in which 0 is any digit and
 * `marks` masks the rest. Byte i of `pairs` becomes the two-digit number that starts there. */
ALWAYS_INLINE bool plain_match(const char *text, const char *pattern, uint64_t marks,
                               uint8_t pairs[8]) {
    uint64_t digits = load64(text) ^ load64(pattern);
    store64(pairs, digits * 10 + (digits >> 8));
    return !(SWAR_NON_DIGITS(digits) | (digits & marks));
}

/* A moment whose seconds are followed by `rest`: a fraction, a zone or both. */
char *plain_put_long_date(int64_t day, uint32_t second, Bytes rest, uint64_t flip, char *out);

/* 2024-01-31, perhaps with 10:20:30 and more after a space or T. */
ALWAYS_INLINE char *plain_put_date(const char *cell, size_t size, uint64_t flip, char *out) {
    enum { DATE_SIZE = 10, TIME_END = 19 };
    const uint64_t marks = UINT64_C(0xFF0000FF0000);
    uint8_t date[8], time[8];
    if ((size != DATE_SIZE && size < TIME_END) || !is_digit(cell[0]) || !is_digit(cell[1]) ||
        !plain_match(cell + 2, "00-00-00", marks, date))
        return NULL;
    uint32_t year = (uint32_t)((cell[0] - '0') * 1000 + (cell[1] - '0') * 100 + date[0]);
    if (!calendar_has(year, date[3], date[6]))
        return NULL;
    int64_t day = calendar_day(year, date[3], date[6]);
    if (size == DATE_SIZE)
        return layout_put_date(day, 0, 0, flip, out);
    if ((cell[DATE_SIZE] != 'T' && cell[DATE_SIZE] != ' ') ||
        !plain_match(cell + DATE_SIZE + 1, "00:00:00", marks, time) || time[0] > 23 ||
        time[3] > 59 || time[6] > 59)
        return NULL;
    uint32_t second = time[0] * 3600U + time[3] * 60U + time[6];
    if (size > TIME_END && (size > TIME_END + 1 || cell[TIME_END] != 'Z'))
        return plain_put_long_date(day, second, bytes_between(cell + TIME_END, cell + size), flip,
                                   out);
    return layout_put_date(day, second, 0, flip, out);
}

/* Encodes a padded cell that has no quotes around it. Text must be in NFC with no byte below 2, and
 * ASCII if its case is ignored. It may write size + 64 bytes, and keeps at most size + 16. Returns
 * their end, or NULL for anything unusual: key_add takes that. */
ALWAYS_INLINE char *key_put_plain(const riffle_field *field, const char *cell, size_t size,
                                  char *out) {
    uint64_t flip = layout_flip(field->descending);
    riffle_kind kind = field->kind;
    if (kind <= RIFFLE_BYTES) {
        if (kind != RIFFLE_BYTES && size && UNLIKELY(is_blank(*cell) || is_blank(cell[size - 1])))
            return NULL;
        return plain_put_text(cell, size, field->ignore_case, flip, out);
    }
    if (UNLIKELY(size == 0))
        return NULL;
    if (kind == RIFFLE_INT)
        return plain_put_int(cell, size, flip, out);
    if (kind == RIFFLE_DATE)
        return field->format ? NULL : plain_put_date(cell, size, flip, out);
    if (kind == RIFFLE_NATURAL || kind == RIFFLE_LOCALE)
        return NULL;
    return plain_put_num(cell, size, field->decimal_comma, flip, out);
}

#endif
