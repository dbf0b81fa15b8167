/* Chooses the splitters from a sorted sample. */
#include <stdlib.h>

#include "base/tuning.h"
#include "shuffle/tree_node.h"

typedef struct {
    const Sample *sample;
    size_t step;
    Buffer *uniform;
    bool failed;
} Builder;

static Node *build_node(Builder *builder, size_t from, size_t to, size_t depth);

static void add_slot(Builder *builder, Node *node, Node *child, bool uniform) {
    Slot slot = {child, (uint32_t)builder->uniform->size};
    if (!buffer_add(&node->slots, &slot, sizeof slot)) {
        tree_free(child);
        builder->failed = true;
    }
    if (!child)
        builder->failed |= !buffer_add_byte(builder->uniform, (char)uniform);
}

/* Keys of the sample that a node cannot tell apart. */
typedef struct {
    Words words;
    size_t end;
    bool is_common; /* enough for a bucket to themselves */
    size_t deeper;  /* where a child node would go on reading them, or 0 if they have ended */
} Alike;

static Alike find_alike(const Builder *builder, const Node *node, size_t start, size_t to) {
    size_t depth = node->depth + node->shared.size;
    Bytes key = sample_key(builder->sample, start);
    Alike alike = {.words = words_at(key, depth, node->wide), .end = start + 1};
    for (; alike.end < to; alike.end++) {
        Words next = words_at(sample_key(builder->sample, alike.end), depth, node->wide);
        if (next.first != alike.words.first || next.second != alike.words.second)
            break;
    }
    alike.is_common = alike.end - start >= max_size(builder->step, 2);
    depth += node->wide ? 2 * WORD_BYTES : WORD_BYTES;
    alike.deeper = key.size > depth ? depth : 0;
    return alike;
}

static size_t count_deep_keys(const Builder *builder, Node node, bool wide) {
    node.wide = wide;
    size_t deep = 0, count = builder->sample->batch.count;
    Alike alike;
    for (size_t start = 0; start < count; start = alike.end) {
        alike = find_alike(builder, &node, start, count);
        deep += alike.is_common && alike.deeper ? alike.end - start : 0;
    }
    return deep;
}

static bool should_be_wide(const Builder *builder, const Node *root) {
    size_t enough = builder->sample->batch.count / WIDE_ROOT_SHARE;
    size_t deep = count_deep_keys(builder, *root, false);
    return deep > enough && deep - enough > count_deep_keys(builder, *root, true);
}

/* Walks the sample, ending a bucket after each `step` keys. */
static void choose_splitters(Builder *builder, Node *node, size_t from, size_t to, Buffer *words) {
    Alike alike;
    for (size_t start = from, bucket_start = from; start < to; start = alike.end) {
        alike = find_alike(builder, node, start, to);
        if (alike.is_common || alike.end - start == to - from) {
            Words just_before = {alike.words.first - !node->wide, alike.words.second - node->wide};
            add_slot(builder, node, NULL, false);
            buffer_add(words, &just_before, sizeof just_before);
            add_slot(builder, node,
                     alike.deeper ? build_node(builder, start, alike.end, alike.deeper) : NULL,
                     true);
        } else if (alike.end - bucket_start >= builder->step && alike.end < to) {
            add_slot(builder, node, NULL, false);
        } else {
            continue;
        }
        buffer_add(words, &alike.words, sizeof alike.words);
        bucket_start = alike.end;
    }
    add_slot(builder, node, NULL, false);
}

static void put_word(WordArray array, size_t at, Word word) {
    array.highs[at] = (uint64_t)(word >> 64);
    array.lows[at] = (uint64_t)word;
}

/* Lays sorted splitters out as a complete tree, filled up with words that no key passes. */
static bool plant_tree(Node *node, const Words *splitters, size_t count) {
    node->levels = bit_width(count);
    size_t size = (size_t)1 << node->levels;
    uint64_t *room = malloc((node->wide ? 4 : 2) * size * sizeof *room);
    if (!room)
        return false;
    node->firsts = (WordArray){room, room + size};
    if (node->wide)
        node->seconds = (WordArray){room + 2 * size, room + 3 * size};
    for (size_t rank = 1; rank < size; rank++) {
        size_t at = (size + rank) >> (lowest_bit(rank) + 1);
        Words words = rank <= count ? splitters[rank - 1] : (Words){LAST_WORD, LAST_WORD};
        put_word(node->firsts, at, words.first);
        if (node->wide)
            put_word(node->seconds, at, words.second);
    }
    return true;
}

static Node *build_node(Builder *builder, size_t from, size_t to, size_t depth) {
    Node *node = calloc(1, sizeof *node);
    if (!node) {
        builder->failed = true;
        return NULL;
    }
    node->depth = depth;
    Bytes first = bytes_after(sample_key(builder->sample, from), depth);
    Bytes last = bytes_after(sample_key(builder->sample, to - 1), depth);
    size_t shared = shared_prefix(first.data, last.data, min_size(first.size, last.size));
    builder->failed |= !buffer_add(&node->shared, first.data, shared);
    node->wide = depth == 0 && should_be_wide(builder, node);
    Buffer words = {0};
    if (!builder->failed)
        choose_splitters(builder, node, from, to, &words);
    builder->failed |=
        words.failed || !plant_tree(node, ARRAY_OF(Words, words), ARRAY_COUNT(Words, words));
    riffle_buffer_free(&words);
    return node;
}

Node *tree_build(const Sample *sample, size_t step, Buffer *uniform) {
    Builder builder = {sample, step, uniform, false};
    Node *root = build_node(&builder, 0, sample->batch.count, 0);
    if (!builder.failed)
        return root;
    tree_free(root);
    return NULL;
}

void tree_free(Node *node) {
    if (!node)
        return;
    for (size_t i = 0; i < ARRAY_COUNT(Slot, node->slots); i++)
        tree_free(ARRAY_OF(Slot, node->slots)[i].child);
    riffle_buffer_free(&node->shared);
    riffle_buffer_free(&node->slots);
    free(node->firsts.highs);
    free(node);
}
