/* One job's way through the stages, and its workers. A job in a chain makes one pass, and a job
 * with `again` one for each round. Everything in a riffle_task belongs to its one thread. */
#ifndef RUN_PASS_H
#define RUN_PASS_H

#include "base/tuning.h"
#include "input/reader.h"
#include "run/handover.h"
#include "run/partitioner.h"
#include "run/row_keys.h"
#include "run/run.h"
#include "shuffle/merger.h"
#include "shuffle/queue.h"
#include "shuffle/shuffle.h"

typedef struct Pass Pass;

/* Gives stored records their keys back. */
typedef struct {
    Loader loader;
    riffle_task *task; /* whose thread is using it */
    RowKeys rows;
    Buffer pairs;
} KeyLoader;

/* A unit, gathered and sorted. */
typedef struct Sorted Sorted;
struct Sorted {
    size_t unit;
    KeyLoader loader;
    Buffer pieces, text;
    Batch batch;
    Sorter sorter;
    Sorted *next_spare;
};

/* A place in the sorted whole: before a unit's record of this rank. */
typedef struct {
    size_t unit, index;
} Position;

/* A reduce task: some whole groups of one partition. */
typedef struct {
    Position from, to;
    int partition;
    bool ends_partition;
} Stretch;

typedef enum { TO_TEXT, TO_SEQUENCE_FILE, TO_NEXT_JOB, TO_CALLBACK } Destination;

struct Pass {
    riffle_run *run;
    const riffle_job *job;
    size_t index;
    int round;
    JobView *view;
    const Schema *schema;
    const riffle_table *table;
    Partitioner partitioner;
    size_t lead, split_size;
    bool combining;
    bool again;             /* its output goes to another round */
    size_t combiner_memory; /* for each worker */
    riffle_task *tasks;     /* one for each worker */

    Reader reader;
    Handover *from, *to;
    atomic_size_t next_task;
    atomic_bool input_done;
    Sequencer rejects;
    Shuffle shuffle;
    Buffer estimates; /* the bucket where each range but the first is expected to start */

    Buffer stretches;
    size_t stretches_left; /* under the monitor, as is the next */
    Sorted *spare_sorted;

    Destination destination;
    Sequencer output;
    uint64_t top, delivered;
};

/* The rows that a job's map_rows is looking at, and room for one of their columns. */
typedef struct {
    const Span *rows;
    size_t count;
    Bytes *keys, *cells;
    Span *spans;
    bool *left;
} Offer;

/* A worker's state while it maps. */
typedef struct {
    Claim claim;
    Split split;
    Buffer handed;       /* a handed split that was on disk */
    Buffer gathered;     /* small splits whose rows are not stored yet */
    Bytes record;        /* the one being mapped, whole; empty under map_split */
    const char *counted; /* how far lines have been counted, and to what */
    uint64_t line;
    Buffer spans, cells, offered, cell_texts;
    Offer offer;                 /* in `offered` */
    Buffer staged, staged_pairs; /* frames on their way to the shuffle */
    Combiner combiner;
    size_t uncombined; /* how many more pairs go past it */
    Merger merger;
    uint64_t *partition_records;
    Chunk rejects;
    bool probing; /* for a sample: nothing counts */
    Queue queue;  /* for the combiner */
} Mapper;

/* A worker's place in the stretch that it reduces. */
typedef struct {
    Sorted *sorted;
    Position at, end;
    size_t limit;     /* where the stretch ends in this unit; 0 before it is loaded */
    size_t group_end; /* where the group does */
    bool in_group;
    bool reducing;       /* and not just looking for where to cut */
    Bytes group;         /* its first key, without the lead */
    size_t group_prefix; /* the bytes of that which all its keys share, when grouping by fields */
    Buffer group_copy;
    uint64_t reported_rank;
} Cursor;

/* The units that idle workers sort for this one. Under the monitor. */
typedef struct {
    size_t current, next, end;
    size_t in_progress;
    Sorted *ready[UNITS_AHEAD];
} Lookahead;

struct riffle_task {
    Pass *pass;
    size_t worker, number;
    bool is_map, is_opened;
    bool to_shuffle; /* where riffle_emit sends pairs */
    int partition;
    Error error;
    void *local;
    uint64_t counters[COUNTERS];
    Buffer own_counters;

    KeyLoader loader;
    Mapper mapper;
    Cursor cursor;
    Lookahead ahead;
    Chunk chunk;
    uint64_t results; /* put out by this task */

    KeyCoder *coder;
    Buffer key;
    size_t key_fields;
    Buffer field_texts, lent; /* of Buffer */
    size_t lent_count;
    Buffer scratch, cell, shown, delivery;
};

static inline bool task_is_well(const riffle_task *task) {
    return task->error.status == RIFFLE_OK;
}

static inline bool task_is_traced(const riffle_task *task) {
    return UNLIKELY(atomic_load_explicit(&task->pass->run->tracing, memory_order_relaxed)) &&
           !task->mapper.probing;
}

ALWAYS_INLINE bool lies_in(Bytes bytes, const char *start, size_t size) {
    return (uintptr_t)bytes.data - (uintptr_t)start < size;
}

/* Bytes that the engine handed out have padding after them, and so can be copied faster. */
ALWAYS_INLINE bool is_padded_in_map(const riffle_task *task, Bytes bytes) {
    const Buffer *row_keys = &task->loader.rows.keys;
    return LIKELY(lies_in(bytes, task->mapper.split.text.data, task->mapper.split.text.size)) ||
           lies_in(bytes, row_keys->data, row_keys->size) ||
           lies_in(bytes, task->key.data, task->key.size);
}

ALWAYS_INLINE bool is_padded(const riffle_task *task, Bytes bytes) {
    const Sorted *sorted = task->cursor.sorted;
    return sorted ? lies_in(bytes, sorted->text.data, sorted->text.size)
                  : is_padded_in_map(task, bytes);
}

static inline Bytes without_lead(const Pass *pass, Bytes key) {
    return bytes_after(key, pass->lead);
}

#endif
