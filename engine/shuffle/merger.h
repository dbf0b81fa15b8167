/* When the map ends, most keys are in several workers' tables. Folding those twins together is
 * cheaper than shuffling and sorting each. The tables are only read, so any worker may take any
 * slice of them. A twin that is missed does no harm: the reducer gets both values. */
#ifndef SHUFFLE_MERGER_H
#define SHUFFLE_MERGER_H

#include "shuffle/combiner.h"

typedef struct {
    Combiner *const *tables;
    size_t count;
    unsigned shelf_bits; /* of the smallest */
    size_t slice_shelves, slices;
} Merge;

/* What one worker owns. */
typedef struct {
    Buffer listed, held;
} Merger;

/* Moves the tables that are worth merging to the front: none, or at least two. None is empty. */
Merge merge_plan(Combiner **tables, size_t count);

/* Sends on the pairs of one slice, folded as `own` would fold them. False if memory ran out. */
typedef void SendPair(riffle_task *task, Bytes key, Bytes value);
bool merger_send_slice(Merger *merger, const Merge *merge, size_t slice, const Combiner *own,
                       SendPair *send);
void merger_free(Merger *merger);

#endif
