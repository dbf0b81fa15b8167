/* The tables share a seed, so twins have the same tag on the same shelf, unless one overflowed it.
 * Finding them takes no hashing and no search. */
#include "shuffle/merger.h"

#include "shuffle/combiner_table.h"

Merge merge_plan(Combiner **tables, size_t count) {
    unsigned most = 0;
    for (size_t i = 0; i < count; i++)
        most = (unsigned)max_size(most, tables[i]->shelf_bits);
    Merge merge = {.tables = tables, .shelf_bits = most};
    for (size_t i = 0; i < count; i++) {
        Combiner *table = tables[i];
        /* One shelf of a much smaller table would face more keys than tags can tell apart. */
        if (table->shelf_bits + 1 < most)
            continue;
        merge.shelf_bits = (unsigned)min_size(merge.shelf_bits, table->shelf_bits);
        tables[i] = tables[merge.count];
        tables[merge.count++] = table;
    }
    if (merge.count < 2)
        return (Merge){.tables = tables};
    merge.slice_shelves = max_size(MERGED_SHELVES >> bit_width(merge.count - 1), 1);
    merge.slices = ((size_t)1 << merge.shelf_bits) / merge.slice_shelves;
    return merge;
}

_Static_assert(FIRST_SHELVES % (MERGED_SHELVES / 2) == 0, "a table has whole slices");

typedef struct {
    const char *frame;
    uint32_t twin; /* the next with its shelf and tag, or 0 */
    bool folded;   /* into an earlier twin */
} Listed;

/* A slice's entries, from index 1 on. Links that lead from nowhere are written to index 0. */
typedef struct {
    Listed *entries;
    size_t end;
    size_t last[UINT8_MAX + 1]; /* for each tag */
} List;

/* Lists what all the tables have on one shelf of the smallest. */
ALWAYS_INLINE void list_shelf(List *list, const Merge *merge, size_t number) {
    Listed *listed = list->entries;
    size_t start = list->end, end = start;
    for (size_t i = 0; i < merge->count; i++) {
        const Combiner *table = merge->tables[i];
        const char *entries = table->entries.data;
        size_t shelves = (size_t)1 << (table->shelf_bits - merge->shelf_bits);
        const Shelf *shelf = ARRAY_OF(const Shelf, table->shelves) + number * shelves;
        for (; shelves; shelves--, shelf++) {
            for (size_t place = 0, count = shelf->count; place < count; place++) {
                size_t *last = &list->last[shelf->tags[place]];
                listed[*last >= start ? *last : 0].twin = (uint32_t)end;
                listed[end] = (Listed){.frame = entries + shelf->frames[place]};
                *last = end++;
            }
        }
    }
    list->end = end;
}

/* Folds the twins of an entry into a copy of its value. */
ALWAYS_INLINE bool fold_twins(Listed *listed, size_t index, const Combiner *own, Buffer *copy,
                              Bytes key, Bytes *value) {
    while ((index = listed[index].twin)) {
        Bytes other_key, other;
        frame_get(listed[index].frame, &other_key, &other);
        if (UNLIKELY(!keys_equal(key, other_key)))
            continue;
        char *held = buffer_resize(copy, value->size);
        if (!held)
            return false;
        if (value->size)
            memmove(held, value->data, value->size);
        *value = own->combine(own->task, held, value->size, other);
        listed[index].folded = true;
    }
    return true;
}

/* Copying a short key reads a whole vector, which may reach into the next cache line. */
ALWAYS_INLINE void ask_for_frame(const char *frame) {
    __builtin_prefetch(frame);
    __builtin_prefetch(frame + 2 + COPIED_AT_ONCE);
}

HOT_LOOP bool merger_send_slice(Merger *merger, const Merge *merge, size_t slice,
                                const Combiner *own, SendPair *send) {
    size_t most = 1 + merge->count * 2 * merge->slice_shelves * SHELF_PLACES;
    List list = {.entries = buffer_resize(&merger->listed, most * sizeof(Listed)), .end = 1};
    if (!list.entries)
        return false;
    for (size_t i = 0; i < merge->slice_shelves; i++)
        list_shelf(&list, merge, slice * merge->slice_shelves + i);
    for (size_t i = 1, asked = 1; i < list.end; i++) {
        for (; asked < min_size(i + merge->count * MERGED_AHEAD, list.end); asked++)
            ask_for_frame(list.entries[asked].frame);
        if (list.entries[i].folded)
            continue;
        Bytes key, value;
        frame_get(list.entries[i].frame, &key, &value);
        if (!fold_twins(list.entries, i, own, &merger->held, key, &value))
            return false;
        send(own->task, key, value);
    }
    return true;
}

void merger_free(Merger *merger) {
    riffle_buffer_free(&merger->listed);
    riffle_buffer_free(&merger->held);
}
