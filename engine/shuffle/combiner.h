/* One worker's table of the pairs it has emitted, one for each key. */
#ifndef SHUFFLE_COMBINER_H
#define SHUFFLE_COMBINER_H

#include "base/message.h"
#include "base/pages.h"
#include "base/tuning.h"
#include "shuffle/sample.h"

typedef struct {
    riffle_task *task;
    riffle_bytes (*combine)(riffle_task *task, char *held, size_t held_size, riffle_bytes value);
    /* Entries lie in the order they came, so the commonest keys share a few cache lines. Each is a
     * byte that says whether it is still in use, and a frame. */
    Pages entries;
    size_t used;
    Pages shelves; /* where a key's hash leads to its entry */
    unsigned shelf_bits;
    size_t count;
    uint64_t seed; /* the same for every worker, so that their tables can be merged */
    size_t folded;
    Bytes last_held; /* the value that the last fold left; NULL if its key was new */
} Combiner;

/* An address differs from run to run, so no input can be made to collide. */
uint64_t combiner_seed(const void *address);

/* Folds up to COMBINE_BATCH pairs, whose keys are padded. False if memory ran out. */
bool combiner_fold_many(Combiner *combiner, const Bytes *keys, const Bytes *values, size_t count);

static inline size_t combiner_memory(const Combiner *combiner) {
    return combiner->used + combiner->shelves.size;
}

static inline bool combiner_is_large(const Combiner *combiner) {
    return combiner_memory(combiner) > CACHED_COMBINER;
}

/* How many pairs are best folded at a time. */
static inline size_t combiner_batch(const Combiner *combiner) {
    return combiner_is_large(combiner) ? COMBINE_BATCH : CACHED_COMBINE_BATCH;
}

/* Visits the pairs. `cursor` starts at 0. */
bool combiner_next(const Combiner *combiner, size_t *cursor, Bytes *key, Bytes *value);
/* Adds about one key in `step` to the sample. */
void combiner_sample(const Combiner *combiner, size_t step, Sample *sample);
void combiner_clear(Combiner *combiner);

#endif
