#include "shuffle/entries.h"

#include "base/tuning.h"

typedef int64_t FourEntries __attribute__((vector_size(32), aligned(8), may_alias));

/* A few entries: each goes to the place given by how many others are smaller. */
ALWAYS_INLINE void sort_by_counting(uint64_t *entries, uint64_t *spare, size_t count) {
    /* Vectors compare with sign, so the top bit is turned over on the way. */
    const uint64_t top = UINT64_C(1) << 63;
    for (size_t i = 0; i < count; i += 8) {
        *(FourEntries *)(spare + i) = *(FourEntries *)(entries + i) ^ INT64_MIN;
        *(FourEntries *)(spare + i + 4) = *(FourEntries *)(entries + i + 4) ^ INT64_MIN;
    }
    for (size_t i = 0; i < count; i += 8) {
        FourEntries own[2] = {*(FourEntries *)(spare + i), *(FourEntries *)(spare + i + 4)};
        FourEntries smaller[2] = {{0}, {0}};
        for (size_t other = 0; other < count; other++) {
            smaller[0] -= own[0] > (int64_t)spare[other];
            smaller[1] -= own[1] > (int64_t)spare[other];
        }
        int64_t places[8];
        memcpy(places, smaller, sizeof places);
        for (size_t k = 0; k < min_size(8, count - i); k++)
            entries[places[k]] = spare[i + k] ^ top;
    }
}

/* Which bits are not the same in all entries; none if they are in order already. */
ALWAYS_INLINE uint64_t unsettled_bits(const uint64_t *entries, size_t count) {
    size_t ordered = 1;
    while (ordered < count && entries[ordered - 1] < entries[ordered])
        ordered++;
    if (ordered == count)
        return 0;
    FourEntries some = {0};
    size_t done = 0;
    for (; done + 4 <= count; done += 4)
        some |= *(const FourEntries *)(entries + done) ^ (int64_t)entries[0];
    uint64_t differing = (uint64_t)(some[0] | some[1] | some[2] | some[3]);
    for (; done < count; done++)
        differing |= entries[done] ^ entries[0];
    return differing;
}

typedef struct {
    unsigned shift;
    uint64_t mask;
} Digit;

/* Takes the lowest stretch of at most `widest` bits off those that differ. */
ALWAYS_INLINE Digit take_digit(uint64_t *differing, unsigned widest) {
    if (!*differing)
        return (Digit){0, 0};
    Digit digit = {lowest_bit(*differing), 0};
    digit.mask = (UINT64_C(1) << bit_width(*differing >> digit.shift & ((1U << widest) - 1))) - 1;
    *differing &= ~(digit.mask << digit.shift);
    return digit;
}

/* Many entries: deals them out by each digit in turn, lowest first, skipping bits that all share.
 * While one digit is dealt, the next is counted. */
ALWAYS_INLINE void sort_by_digits(uint64_t *entries, uint64_t *spare, size_t count,
                                  uint64_t differing) {
    unsigned widest =
        (unsigned)clamp_size(bit_width(count) - 1, FEWEST_RADIX_BITS, MOST_RADIX_BITS);
    uint32_t places[1 << MOST_RADIX_BITS];
    uint32_t counts[1 << MOST_RADIX_BITS];
    uint64_t *from = entries;
    uint64_t *to = spare;
    Digit digit = take_digit(&differing, widest);
    memset(counts, 0, (digit.mask + 1) * sizeof *counts);
    for (size_t i = 0; i < count; i++)
        counts[from[i] >> digit.shift & digit.mask]++;
    while (digit.mask) {
        for (uint32_t value = 0, before = 0; value <= digit.mask; before += counts[value++])
            places[value] = before;
        Digit next = take_digit(&differing, widest);
        memset(counts, 0, (next.mask + 1) * sizeof *counts);
        if (next.mask) {
#pragma GCC unroll 2
            for (size_t i = 0; i < count; i++) {
                uint64_t entry = from[i];
                to[places[entry >> digit.shift & digit.mask]++] = entry;
                counts[entry >> next.shift & next.mask]++;
            }
        } else {
#pragma GCC unroll 2
            for (size_t i = 0; i < count; i++)
                to[places[from[i] >> digit.shift & digit.mask]++] = from[i];
        }
        uint64_t *emptied = from;
        from = to;
        to = emptied;
        digit = next;
    }
    if (from != entries)
        memcpy(entries, from, count * sizeof *entries);
}

HOT_LOOP void entries_sort(uint64_t *entries, uint64_t *spare, size_t count, unsigned index_bits) {
    if (count < RADIX_SORT_FROM) {
        sort_by_counting(entries, spare, count);
        return;
    }
    uint64_t differing = unsettled_bits(entries, count) >> index_bits << index_bits;
    if (differing)
        sort_by_digits(entries, spare, count, differing);
}
