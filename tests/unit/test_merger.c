/* Merges tables of known pairs, and holds what comes out against plain arrays. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>

#include "shuffle/merger.h"

enum { KEYS = 9000, MOST_TABLES = 40, LONGEST = 300 };

/* A value is a run of x, and a fold must keep the total length. */
static size_t put_in[KEYS], came_out[KEYS], pairs_out;
static char xs[MOST_TABLES * LONGEST];

/* The result lies in each of the places that a job's may: in `held`, in `value`, or elsewhere. */
static Bytes join(riffle_task *task, char *held, size_t held_size, Bytes value) {
    (void)task;
    assert_memory_equal(held, xs, held_size);
    assert_memory_equal(value.data, xs, value.size);
    if (!value.size)
        return (Bytes){held, held_size};
    memset(held, '?', held_size);
    return held_size ? (Bytes){xs, held_size + value.size} : value;
}

static void receive(riffle_task *task, Bytes key, Bytes value) {
    (void)task;
    char digits[8] = "";
    memcpy(digits, key.data + key.size - 4, 4);
    assert_memory_equal(value.data, xs, value.size);
    came_out[strtoul(digits, NULL, 10)] += value.size;
    pairs_out++;
}

static void fill(Combiner *table, size_t keys, size_t number) {
    static const int key_sizes[] = {4, 9, 16, 17, 40, LONGEST};
    static const size_t value_sizes[] = {0, 1, 8, 0, LONGEST};
    *table = (Combiner){.combine = join, .seed = 0x1F83D9ABFB41BD6B};
    for (size_t i = 0; i < keys; i++) {
        char text[LONGEST + PADDING] = "";
        int size = snprintf(text, sizeof text, "%0*zu", key_sizes[i % COUNT_OF(key_sizes)], i);
        Bytes value = {xs, value_sizes[(i + number * (i / 7)) % COUNT_OF(value_sizes)]};
        assert_true(combiner_fold_many(table, &(Bytes){text, (size_t)size}, &value, 1));
        put_in[i] += value.size;
    }
}

/* Table i holds the first sizes[i] keys. Returns how many tables were merged. */
static size_t merge_tables(const size_t *sizes, size_t count) {
    static Combiner tables[MOST_TABLES];
    Combiner *listed[MOST_TABLES];
    memset(xs, 'x', sizeof xs);
    memset(put_in, 0, sizeof put_in);
    memset(came_out, 0, sizeof came_out);
    pairs_out = 0;
    for (size_t i = 0; i < count; i++)
        fill(listed[i] = &tables[i], sizes[i], i);
    Merge merge = merge_plan(listed, count);
    Merger merger = {0};
    for (size_t slice = 0; slice < merge.slices; slice++)
        assert_true(merger_send_slice(&merger, &merge, slice, tables, receive));
    merger_free(&merger);
    for (size_t i = 0; i < count; i++) {
        Bytes key, value;
        for (size_t cursor = 0;
             i >= merge.count && combiner_next(listed[i], &cursor, &key, &value);)
            receive(NULL, key, value);
        combiner_clear(listed[i]);
    }
    assert_memory_equal(came_out, put_in, sizeof put_in);
    return merge.count;
}

/* The few that are left over overflowed their shelves. */
static void twins_leave_as_one_pair(void **state) {
    (void)state;
    assert_int_equal(merge_tables((size_t[]){KEYS, KEYS}, 2), 2);
    assert_in_range(pairs_out, KEYS, KEYS + KEYS / 100);
    assert_int_equal(merge_tables((size_t[]){KEYS * 2 / 3, KEYS, KEYS / 2}, 3), 3);
    assert_in_range(pairs_out, KEYS, KEYS + KEYS / 100);
    size_t many[MOST_TABLES];
    for (size_t i = 0; i < MOST_TABLES; i++)
        many[i] = 1 + i * 20;
    assert_int_equal(merge_tables(many, MOST_TABLES), MOST_TABLES);
    assert_int_equal(pairs_out, many[MOST_TABLES - 1]);
}

static void a_much_smaller_table_is_left_alone(void **state) {
    (void)state;
    assert_int_equal(merge_tables((size_t[]){10, KEYS, 20, KEYS}, 4), 2);
    assert_in_range(pairs_out, KEYS + 30, KEYS + KEYS / 100);
    assert_int_equal(merge_tables((size_t[]){10, KEYS}, 2), 0);
    assert_int_equal(merge_tables((size_t[]){10}, 1), 0);
    assert_int_equal(merge_tables(NULL, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twins_leave_as_one_pair),
        cmocka_unit_test(a_much_smaller_table_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
