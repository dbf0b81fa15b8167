/* A large table misses the cache twice for each pair: at its shelf, and at its entry. So a batch
 * goes through short loops with no branches first, in which the processor overlaps those misses. */
#include "shuffle/combiner_table.h"

/* What the loops over a batch hand on to each other. */
typedef struct {
    const Bytes *keys, *values;
    size_t count;
    uint32_t hashes[COMBINE_BATCH];
    uint32_t frames[COMBINE_BATCH]; /* where the key's entry most likely is */
    uint16_t misses[COMBINE_BATCH]; /* new keys, very long ones, and wrong guesses */
    size_t miss_count;
} Work;

_Static_assert(COMBINE_BATCH % HASH_STRIDE == 0, "whole strides fill `hashes`");

/* Hashes a few vectors' worth at a time, and asks for their shelves while it hashes the next. */
ALWAYS_INLINE void hash_keys(const Combiner *combiner, Work *work) {
    _Alignas(CACHE_LINE) Abridged abridged[COMBINE_BATCH + HASH_STRIDE];
    const Bytes *keys = work->keys;
    const Combiner table = *combiner;
    size_t count = work->count;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        abridge_key(keys[i], table.seed, &abridged[i]);
    memset(abridged + count, 0, HASH_STRIDE * sizeof *abridged);
    for (size_t at = 0; at < count; at += HASH_STRIDE) {
        for (size_t i = 0; i < HASH_STRIDE; i++)
            work->hashes[at + i] = hash_abridged(&abridged[at + i], table.seed);
#pragma GCC unroll 16
        for (size_t i = 0; i < HASH_STRIDE; i++)
            __builtin_prefetch(home_shelf(&table, work->hashes[at + i]));
    }
}

/* Offset 0 if there is no match. */
ALWAYS_INLINE uint32_t first_frame(const Shelf *shelf, unsigned matches) {
    return shelf->frames[lowest_bit(matches | 1U << SHELF_PLACES)];
}

/* Takes the first entry with the key's tag on its home shelf, and asks for as much of it as the
 * average entry has, up to three cache lines. */
ALWAYS_INLINE void guess_entries(const Combiner *combiner, Work *work) {
    const Combiner table = *combiner;
    const char *entries = table.entries.data;
    size_t count = work->count;
    size_t usual = min_size(table.used / (table.count + 1), 2 * (size_t)CACHE_LINE);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const Shelf *shelf = home_shelf(&table, work->hashes[i]);
        work->frames[i] = first_frame(shelf, shelf_matches(shelf, work->hashes[i]));
        __builtin_prefetch(entries + work->frames[i]);
        __builtin_prefetch(entries + work->frames[i] + usual);
    }
    for (size_t i = 0; usual > CACHE_LINE && i < count; i++)
        __builtin_prefetch(entries + work->frames[i] + CACHE_LINE);
}

/* keys_equal for a frame whose sizes take a byte each. Only a long key pays for that check. */
ALWAYS_INLINE bool holds_key(const char *frame, Bytes key) {
    return (uint8_t)frame[0] == key.size &&
           (LIKELY(short_keys_agree(key.data, frame + 2, key.size)) ||
            (key.size < LONG_SIZE && !memcmp(key.data, frame + 2, key.size)));
}

ALWAYS_INLINE bool add_to(char *held, Bytes value) {
    int64_t sum = riffle_to_int((Bytes){held, sizeof sum});
    if (UNLIKELY(value.size != sizeof sum ||
                 __builtin_add_overflow(sum, riffle_to_int(value), &sum)))
        return false;
    store64(held, riffle_int_word(sum));
    return true;
}

/* Adding up is by far the commonest fold, and worth a loop with no call in it. Whatever is amiss
 * joins the misses, where the real function reports it. */
ALWAYS_INLINE void add_to_guesses(const Combiner *combiner, Work *work) {
    char *entries = combiner->entries.data;
    const Bytes *keys = work->keys, *values = work->values;
    size_t miss_count = 0;
    for (size_t i = 0, count = work->count; i < count; i++) {
        char *frame = entries + work->frames[i];
        if (UNLIKELY(frame[1] != sizeof(int64_t) || !holds_key(frame, keys[i]) ||
                     !add_to(frame + 2 + keys[i].size, values[i])))
            work->misses[miss_count++] = (uint16_t)i;
    }
    work->miss_count = miss_count;
}

ALWAYS_INLINE bool fold_into_guesses(Combiner *combiner, Work *work) {
    const Bytes *keys = work->keys, *values = work->values;
    work->miss_count = 0;
    for (size_t i = 0; i < work->count; i++) {
        char *frame = combiner->entries.data + work->frames[i];
        Bytes held = {frame + 2 + keys[i].size, (uint8_t)frame[1]};
        /* The byte before the frame says whether an earlier fold has moved it. */
        if (UNLIKELY(held.size == LONG_SIZE || !holds_key(frame, keys[i]) || !frame[-1])) {
            work->misses[work->miss_count++] = (uint16_t)i;
            continue;
        }
        Bytes result = combiner->combine(combiner->task, (char *)held.data, held.size, values[i]);
        if (UNLIKELY(result.data != held.data || result.size != held.size) &&
            !combiner_replace_value(combiner, keys[i], work->hashes[i], held, result))
            return false;
    }
    return true;
}

/* A key that was missed may yet be on the next shelf, or be the second with its tag. */
ALWAYS_INLINE void ask_for_other_places(const Combiner *combiner, const Work *work) {
    for (size_t k = 0; k < work->miss_count; k++) {
        uint32_t hash = work->hashes[work->misses[k]];
        const Shelf *shelf = home_shelf(combiner, hash);
        unsigned matches = shelf_matches(shelf, hash);
        __builtin_prefetch(shelf + (shelf->count == SHELF_PLACES));
        __builtin_prefetch(combiner->entries.data + first_frame(shelf, matches & (matches - 1)));
    }
}

HOT_LOOP bool combiner_fold_many(Combiner *combiner, const Bytes *keys, const Bytes *values,
                                 size_t count) {
    combiner->folded += count;
    if (!combiner_make_room(combiner, count))
        return false;
    if (count == 1) /* as when tracing, which wants `last_held` */
        return combiner_fold_pair(combiner, *keys, hash_key(*keys, combiner->seed), *values);
    Work work;
    work.keys = keys;
    work.values = values;
    work.count = count;
    hash_keys(combiner, &work);
    guess_entries(combiner, &work);
    if (combiner->combine == riffle_sum_combine)
        add_to_guesses(combiner, &work);
    else if (!fold_into_guesses(combiner, &work))
        return false;
    ask_for_other_places(combiner, &work);
    for (size_t k = 0; k < work.miss_count; k++) {
        size_t i = work.misses[k];
        if (!combiner_fold_pair(combiner, keys[i], work.hashes[i], values[i]))
            return false;
    }
    return true;
}
