/* The numbers that trade speed against memory. None of them changes a result. */
#ifndef BASE_TUNING_H
#define BASE_TUNING_H

enum {
    /* A map task's input. Its rows are put in bucket order while they are in the L2 cache; a larger
     * split would give each bucket longer pieces to gather. */
    LARGEST_SPLIT = 512 << 10,
    SMALLEST_SPLIT = 64 << 10,
    SPLITS_PER_WORKER = 8, /* so that the workers finish a small input together */

    /* Text scanned for rows at a time: it, its bitmaps and its keys fit the L1 cache. */
    SCAN_WINDOW = 8 << 10,

    /* A bitmap with more set bits than this in an average word is listed in wider steps. */
    DENSE_BITS = 12,

    /* How much of the input is read to settle a table's layout: at first, and at most. */
    FIRST_HEAD = 64 << 10,
    LARGEST_HEAD = 16 << 20,

    /* A bucket, its keys and its sort entries should fit the L2 cache. More buckets than the most
     * would leave each split too little for each of them. */
    BUCKET_BYTES = 160 << 10,
    SMALLEST_BUCKET = 80 << 10,
    BUCKETS_PER_WORKER = 32, /* so that those being sorted are a small part of the whole */
    MOST_BUCKETS = 4096,
    PIPE_BUCKETS = 2048, /* when the input's size is unknown */
    SMALLEST_PIECE = 32, /* the least that a split should give a bucket, on average */
    SAMPLES_PER_BUCKET = 6,
    WIDE_ROOT_SHARE = 3,  /* a wide root must spare one key in this many a second node */
    SMALLEST_PROBE = 256, /* read at each place where a file is sampled */
    LARGEST_PROBE = 16 << 10,
    MOST_PROBED_FILES = 256,
    SAMPLES_PER_PROBE = 6,
    PIPE_SAMPLE = 2 << 20, /* how much of a pipe's head is sampled */

    USUAL_COMPRESSION = 4,   /* for a guess at how much text a compressed file holds */
    PIPE_CAPACITY = 1 << 20, /* asked of the kernel, so that both ends wake less often */

    FEWEST_BUCKETS = 16,      /* that tiny splits may hold a large input to */
    LARGEST_SAMPLE = 2 << 20, /* in bytes of keys */
    SPILLS_EXPECTED = 16,     /* when buckets are first chosen at a spill */
    PIECES_AHEAD = 6,         /* prefetched while a bucket is gathered */

    /* Stored records take memory from the kernel in these steps. */
    FIRST_ARENA_PAGES = 1 << 20,
    ARENA_PAGES = 32 << 20,
    WORKERS_PER_SMALL_STEP = 8,

    /* Only one thread at a time can write to a file, so a spill is dealt out over several. */
    SPILL_FILES = 4,
    SPILL_STRIPE = 256 << 10,
    SMALLEST_RELEASE = 16 << 10, /* of a spill, that is worth a system call */

    /* Sorting a record takes this much memory besides its own bytes and its key's. */
    SORT_BYTES_PER_RECORD = 32,
    /* A bucket is split again if sorting it would take more than its share of the job or of the
     * budget. The share stays between these. */
    SMALLEST_SORT_SHARE = 2 << 20,
    LARGEST_SORT_SHARE = 32 << 20,
    SORTS_PER_WORKER = 64,

    /* Below this many entries, comparing each with all the others is the faster sort. */
    RADIX_SORT_FROM = 80,
    FEWEST_RADIX_BITS = 6,
    MOST_RADIX_BITS = 11,

    RECORDS_AHEAD = 4, /* prefetched for a reducer */

    /* Pairs folded at a time, so that their cache misses overlap. A table that is in the L2 cache
     * takes fewer, whose entries then stay in the L1. */
    COMBINE_BATCH = 512,
    CACHED_COMBINE_BATCH = 128,
    HASH_STRIDE = 16, /* keys hashed side by side */
    CACHED_COMBINER = 2 << 20,
    COMBINER_TRIAL = 1 << 19, /* keys after which a table must have been worth it */
    COMBINER_REST = 16,       /* or else this many trials' worth of pairs go past it */
    FIRST_SHELVES = 1 << 9,
    /* Keys on an average shelf before the table grows. One that is in cache can afford to be
     * emptier, and so to guess wrong less often. */
    SHELF_LOAD = 8,
    CACHED_SHELF_LOAD = 4,
    LARGEST_COMBINER = 1 << 30, /* its offsets are 32 bits wide */
    MERGED_SHELVES = 512,       /* in a slice of all the workers' tables */
    MERGED_AHEAD = 32,          /* entries prefetched for each table: some shelves' worth */

    /* A reducer hands its output on in chunks of about this size. */
    OUTPUT_CHUNK = 256 << 10,

    /* An output file of this size is given room a huge page at a time. That saves the writes about
     * ROOM_WORTH_NS for each, and ends when the last few have taken ROOM_OVERRUN_NS more. */
    ROOM_AHEAD_FROM = 512 << 10,
    ROOM_WORTH_NS = 500 * 1000,
    ROOM_OVERRUN_NS = 2000 * 1000,

    /* A streaming child's input: starting even Python costs little beside this much work. */
    CHILD_SPLIT = 16 << 20,
    CHILD_COMBINE = 32 << 20, /* a mapper's output that is worth a run of the combiner */
    CHILD_CHUNK = 256 << 10,  /* moved through a child's pipe at a time */
    /* stdio moves 4 KiB at a time, and waking for each would take the child's CPU. After a round
     * that moved less than this, the worker lets the pipes fill for a moment. */
    CHILD_TRICKLE = 48 << 10,
    CHILD_NAP_NS = 1000 * 1000,

    /* Finished output that waits for its turn: this, and a small bucket for each worker. */
    WAITING_OUTPUT = 8 << 20,
    UNITS_AHEAD = 8,         /* sorted by idle workers for a reducer that takes a whole partition */
    OBSERVED_PARTITIONS = 4, /* shown where the job leaves their number to the engine */

    /* What a worker needs besides the stored records. A small budget gets fewer workers. */
    WORKER_MEMORY = 16 << 20,
    SMALLEST_BUDGET = 1 << 20,
};

#endif
