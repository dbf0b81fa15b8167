/* Buckets must rise with memcmp's order, for keys in the sample and for keys that it missed. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "seeded.h"
#include "shuffle/tree_node.h"

enum { KEYS = 3001, LONGEST = 70, TRIALS = 120 };

static char text[KEYS * LONGEST + PADDING];
static Pair pairs[KEYS];
static const Batch batch = {text, text, pairs, KEYS};

/* Like paths: each key follows an earlier one for a way. Many end near a word's edge. */
static void make_keys(void) {
    static const char bytes[] = {0, 1, 'a', (char)0xFE, (char)0xFF};
    size_t stems = 1 + below(12), shortest = below(45), spread = 1 + below(LONGEST - shortest);
    for (size_t i = 0; i < KEYS; i++) {
        char *key = text + i * LONGEST;
        size_t size = shortest + below(spread), kept = i < stems ? 0 : size - below(size / 2 + 1);
        for (size_t at = 0; at < LONGEST; at++)
            key[at] = bytes[below(sizeof bytes)];
        memmove(key, text + below(stems) * LONGEST, below(300) ? kept : below(size + 1));
        pairs[i] = (Pair){.key = (uint32_t)(i * LONGEST), .key_size = (uint32_t)size};
    }
}

static int by_key(const void *left, const void *right) {
    const Pair *a = left, *b = right;
    int order = memcmp(text + a->key, text + b->key, min_size(a->key_size, b->key_size));
    return order ? order : (int)a->key_size - (int)b->key_size;
}

static Node *build_from_some(Buffer *uniform) {
    Sample sample = {0};
    Error error = {0};
    for (size_t i = 0, gap = 1 + below(8); i < KEYS; i += gap)
        sample_add(&sample, batch_key(&batch, i));
    assert_true(sample_sort(&sample, &(Order){0}, &error));
    Node *tree = tree_build(&sample, 1 + below(20), uniform);
    assert_non_null(tree);
    sample_free(&sample);
    return tree;
}

static void buckets_follow_the_keys_order(void **state) {
    (void)state;
    size_t wide_roots = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        Buffer uniform = {0};
        make_keys();
        Node *tree = build_from_some(&uniform);
        qsort(pairs, KEYS, sizeof *pairs, by_key);
        uint32_t buckets[KEYS];
        tree_classify(tree, &batch, buckets);
        for (size_t i = 1; i < KEYS; i++) {
            bool same_key = by_key(&pairs[i - 1], &pairs[i]) == 0;
            assert_in_range(buckets[i], buckets[i - 1], uniform.size - 1);
            if (same_key || uniform.data[buckets[i]])
                assert_int_equal(buckets[i] == buckets[i - 1], same_key);
        }
        wide_roots += tree->wide;
        tree_free(tree);
        riffle_buffer_free(&uniform);
    }
    assert_in_range(wide_roots, TRIALS / 10, TRIALS - TRIALS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(buckets_follow_the_keys_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
