#include "shuffle/combiner_table.h"

enum { NO_ENTRY_SIZE = 2 };

ALWAYS_INLINE Shelf *next_shelf(const Combiner *combiner, Shelf *shelf) {
    Shelf *first = ARRAY_OF(Shelf, combiner->shelves);
    return shelf + 1 < first + ARRAY_COUNT(Shelf, combiner->shelves) ? shelf + 1 : first;
}

/* Takes a place for a key that the table lacks. */
ALWAYS_INLINE uint32_t *take_place(const Combiner *combiner, uint32_t hash) {
    Shelf *shelf = home_shelf(combiner, hash);
    while (UNLIKELY(shelf->count == SHELF_PLACES))
        shelf = next_shelf(combiner, shelf);
    size_t place = shelf->count++;
    shelf->tags[place] = (uint8_t)hash;
    return &shelf->frames[place];
}

/* The place that holds the key, or NULL. */
ALWAYS_INLINE uint32_t *find_place(const Combiner *combiner, Bytes key, uint32_t hash) {
    for (Shelf *shelf = home_shelf(combiner, hash);; shelf = next_shelf(combiner, shelf)) {
        unsigned matches = shelf_matches(shelf, hash) & ((1U << shelf->count) - 1);
        for (Bytes other, held; matches; matches &= matches - 1) {
            uint32_t *place = &shelf->frames[lowest_bit(matches)];
            frame_get(combiner->entries.data + *place, &other, &held);
            if (keys_equal(key, other))
                return place;
        }
        if (LIKELY(shelf->count < SHELF_PLACES))
            return NULL;
    }
}

/* In the order they came, so that the commonest keys have the first places on their own shelves. */
HOT_LOOP static void shelve_entries(const Combiner *shared) {
    const Combiner own = *shared, *combiner = &own;
    uint32_t hashes[COMBINE_BATCH], frames[COMBINE_BATCH];
    for (size_t at = NO_ENTRY_SIZE, count; at < combiner->used;) {
        for (count = 0; count < COMBINE_BATCH && at < combiner->used;) {
            const char *entry = combiner->entries.data + at;
            Bytes key, value;
            frames[count] = (uint32_t)at + 1;
            at = (size_t)(frame_get(entry + 1, &key, &value) - combiner->entries.data);
            hashes[count] = hash_key(key, combiner->seed);
            __builtin_prefetch(home_shelf(combiner, hashes[count]));
            count += *entry != 0;
        }
        for (size_t i = 0; i < count; i++)
            *take_place(combiner, hashes[i]) = frames[i];
    }
}

static bool grow_shelves(Combiner *combiner) {
    unsigned bits = combiner->shelf_bits ? combiner->shelf_bits + 1 : bit_width(FIRST_SHELVES - 1);
    Pages pages = {0};
    if (!pages_grow(&pages, sizeof(Shelf) << bits))
        return false;
    pages_free(&combiner->shelves);
    /* A page that is read before it is written faults twice, and interrupts the other cores. */
    if (pages.size < HUGE_PAGE)
        memset(pages.data, 0, pages.size);
    combiner->shelves = pages;
    combiner->shelf_bits = bits;
    shelve_entries(combiner);
    return true;
}

/* Points the place at a new entry. The value may lie in an old one. */
ALWAYS_INLINE bool add_entry(Combiner *combiner, uint32_t *place, Bytes key, Bytes value) {
    size_t end = combiner->used + ENTRY_HEAD + key.size + value.size + PADDING;
    if (end > combiner->entries.size) {
        size_t offset = (size_t)((uintptr_t)value.data - (uintptr_t)combiner->entries.data);
        bool moves = offset < combiner->entries.size;
        if (!pages_grow(&combiner->entries, max_size(2 * end, FIRST_ARENA_PAGES)))
            return false;
        value.data = moves ? combiner->entries.data + offset : value.data;
    }
    char *entry = combiner->entries.data + combiner->used;
    *entry = true;
    char *copy = frame_put_size(frame_put_size(entry + 1, key.size), value.size);
    copy_padded(copy, key.data, key.size);
    copy_bytes(copy + key.size, value, false);
    *place = (uint32_t)combiner->used + 1;
    combiner->used = (size_t)(copy - combiner->entries.data) + key.size + value.size;
    combiner->last_held = (Bytes){copy + key.size, value.size};
    return true;
}

bool combiner_replace_value(Combiner *combiner, Bytes key, uint32_t hash, Bytes held,
                            Bytes result) {
    if (result.size == held.size) {
        if (held.size && result.data != held.data)
            memmove((char *)held.data, result.data, held.size);
        return true;
    }
    uint32_t *place = find_place(combiner, key, hash);
    combiner->entries.data[*place - 1] = false;
    return add_entry(combiner, place, key, result);
}

HOT_LOOP bool combiner_fold_pair(Combiner *combiner, Bytes key, uint32_t hash, Bytes value) {
    const uint32_t *place = find_place(combiner, key, hash);
    if (place) {
        Bytes other, held;
        frame_get(combiner->entries.data + *place, &other, &held);
        Bytes result = combiner->combine(combiner->task, (char *)held.data, held.size, value);
        combiner->last_held = held;
        return combiner_replace_value(combiner, key, hash, held, result);
    }
    combiner->count++;
    bool added = add_entry(combiner, take_place(combiner, hash), key, value);
    combiner->last_held = (Bytes){0};
    return added;
}

/* Offset 0 stands for no entry. It reads as a frame that no guess takes for its own. */
static bool start_entries(Combiner *combiner) {
    if (!pages_grow(&combiner->entries, FIRST_ARENA_PAGES))
        return false;
    combiner->entries.data[1] = (char)LONG_SIZE;
    combiner->used = NO_ENTRY_SIZE;
    return true;
}

bool combiner_make_room(Combiner *combiner, size_t count) {
    size_t load = combiner_is_large(combiner) ? SHELF_LOAD : CACHED_SHELF_LOAD;
    size_t room = ARRAY_COUNT(Shelf, combiner->shelves) * load;
    return (combiner->count + count <= room || grow_shelves(combiner)) &&
           (combiner->entries.data || start_entries(combiner));
}

bool combiner_next(const Combiner *combiner, size_t *cursor, Bytes *key, Bytes *value) {
    for (*cursor = max_size(*cursor, NO_ENTRY_SIZE); *cursor < combiner->used;) {
        const char *entry = combiner->entries.data + *cursor;
        *cursor = (size_t)(frame_get(entry + 1, key, value) - combiner->entries.data);
        if (*entry)
            return true;
    }
    return false;
}

void combiner_sample(const Combiner *combiner, size_t step, Sample *sample) {
    const Shelf *shelves = ARRAY_OF(const Shelf, combiner->shelves);
    Bytes key, value;
    for (size_t i = 0; i < ARRAY_COUNT(Shelf, combiner->shelves); i += step)
        for (size_t place = 0; place < shelves[i].count; place++) {
            frame_get(combiner->entries.data + shelves[i].frames[place], &key, &value);
            sample_add(sample, key);
        }
}

void combiner_clear(Combiner *combiner) {
    pages_free(&combiner->entries);
    pages_free(&combiner->shelves);
    *combiner =
        (Combiner){.task = combiner->task, .combine = combiner->combine, .seed = combiner->seed};
}

uint64_t combiner_seed(const void *address) {
    return stir((uintptr_t)address * GOLDEN_RATIO) | 1;
}
