#include "shuffle/tree_node.h"

enum { KEYS_AT_ONCE = 8 };

ALWAYS_INLINE Words words_for(const Node *node, Bytes key, bool wide) {
    Bytes shared = {node->shared.data, node->shared.size};
    Bytes rest = bytes_after(key, node->depth);
    size_t same = shared_prefix(rest.data, shared.data, min_size(rest.size, shared.size));
    if (LIKELY(same == shared.size))
        return words_at(rest, same, wide);
    bool after = same < rest.size && (uint8_t)rest.data[same] > (uint8_t)shared.data[same];
    return (Words){after ? LAST_WORD : 0, 0};
}

ALWAYS_INLINE Word word_in(WordArray array, size_t at) {
    return (Word)array.highs[at] << 64 | array.lows[at];
}

/* A word is even, so its lowest bit is free to break a tie, with no branch. */
ALWAYS_INLINE size_t step_down(const Node *node, size_t at, Words words, bool wide) {
    uint64_t low = (uint64_t)words.first;
    if (wide)
        low += word_in(node->seconds, at) < words.second;
    return 2 * at + (word_in(node->firsts, at) < (words.first >> 64 << 64 | low));
}

ALWAYS_INLINE const Slot *slot_at(const Node *node, size_t leaf) {
    return &ARRAY_OF(const Slot, node->slots)[leaf - ((size_t)1 << node->levels)];
}

ALWAYS_INLINE const Slot *find_slot(const Node *node, Bytes key, bool wide) {
    Words words = words_for(node, key, wide);
    size_t at = 1;
    for (unsigned level = 0; level < node->levels; level++)
        at = step_down(node, at, words, wide);
    return slot_at(node, at);
}

NEVER_INLINE static uint32_t descend(const Slot *slot, Bytes key) {
    while (slot->child)
        slot = find_slot(slot->child, key, false);
    return slot->bucket;
}

ALWAYS_INLINE uint32_t bucket_at(const Slot *slot, const Batch *batch, size_t index) {
    return UNLIKELY(slot->child) ? descend(slot, batch_key(batch, index)) : slot->bucket;
}

/* Several keys go down the root together, so that each step's load overlaps the others'. */
ALWAYS_INLINE void classify(const Node *root, const Batch *batch, uint32_t *buckets, bool wide) {
    size_t done = 0;
    for (; done + KEYS_AT_ONCE <= batch->count; done += KEYS_AT_ONCE) {
        Words words[KEYS_AT_ONCE];
        size_t at[KEYS_AT_ONCE];
#pragma GCC unroll 8
        for (size_t k = 0; k < KEYS_AT_ONCE; k++) {
            words[k] = words_for(root, batch_key(batch, done + k), wide);
            at[k] = 1;
        }
        for (unsigned level = root->levels; level > 0; level--) {
#pragma GCC unroll 8
            for (size_t k = 0; k < KEYS_AT_ONCE; k++)
                at[k] = step_down(root, at[k], words[k], wide);
        }
#pragma GCC unroll 8
        for (size_t k = 0; k < KEYS_AT_ONCE; k++)
            buckets[done + k] = bucket_at(slot_at(root, at[k]), batch, done + k);
    }
    for (; done < batch->count; done++)
        buckets[done] = bucket_at(find_slot(root, batch_key(batch, done), wide), batch, done);
}

/* Each has a function to itself, and so all the registers. */
HOT_LOOP static void classify_narrow(Node root, Batch batch, uint32_t *buckets) {
    classify(&root, &batch, buckets, false);
}

HOT_LOOP static void classify_wide(Node root, Batch batch, uint32_t *buckets) {
    classify(&root, &batch, buckets, true);
}

void tree_classify(const Node *tree, const Batch *keys, uint32_t *buckets) {
    (tree->wide ? classify_wide : classify_narrow)(*tree, *keys, buckets);
}
