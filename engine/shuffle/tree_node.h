/* A node looks at one Word of a key: the 15 bytes after those that its whole sample shares. Where
 * one word is common enough to fill buckets by itself, it leads to a node for the bytes after it.
 * So short keys take one node, and a long shared prefix is compared once, not at every level.
 *
 * Going on to another node is slow, as the processor cannot foresee it. So where that spares many
 * keys the trip, the root is `wide`, and looks at two words. */
#ifndef SHUFFLE_TREE_NODE_H
#define SHUFFLE_TREE_NODE_H

#include "shuffle/tree.h"

/* Fifteen key bytes, then an even number that grows with how many bytes the key has from there, up
 * to 16. Words compare as the keys do, and no key's word is 0 or all ones. */
typedef uint128 Word;

enum { WORD_BYTES = 15 };
#define LAST_WORD (~(Word)0)

typedef struct {
    Word first, second; /* the second is 0 unless the node is wide */
} Words;

/* Two arrays of 8-byte numbers are indexed in fewer instructions than one of 16. */
typedef struct {
    uint64_t *highs, *lows;
} WordArray;

/* Where the keys between two neighbouring splitters go. */
typedef struct {
    Node *child;
    uint32_t bucket; /* if there is no child */
} Slot;

struct Node {
    size_t depth; /* key bytes that the nodes above have dealt with */
    Buffer shared;
    bool wide;
    unsigned levels;
    /* The splitters, from 1. The children of i are 2i and 2i + 1, and keys up to a splitter go
     * left. */
    WordArray firsts, seconds;
    Buffer slots;
};

ALWAYS_INLINE Word word_at(Bytes key, size_t depth) {
    size_t length = min_size(key.size - depth, sizeof(Word));
    uint128 bytes = load128_prefix(key.data + depth, length);
    uint64_t high = __builtin_bswap64((uint64_t)bytes);
    uint64_t low = __builtin_bswap64((uint64_t)(bytes >> 64));
    return (Word)high << 64 | (low >> 8 << 8 | 2 * (length + 1));
}

ALWAYS_INLINE Words words_at(Bytes key, size_t depth, bool wide) {
    return (Words){word_at(key, depth),
                   wide ? word_at(key, min_size(depth + WORD_BYTES, key.size)) : 0};
}

#endif
