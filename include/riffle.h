/* riffle: a multi-threaded map/shuffle/reduce engine.
 *
 * A job is a struct of callbacks, in which NULL or zero always means the default:
 *
 *     riffle_job job = {.map = my_map, .reduce = my_reduce};
 *     riffle_input input = {.path = "book.txt"};
 *     riffle_options options = {.inputs = &input, .input_count = 1};
 *     riffle_error error;
 *     if (!riffle_execute(&job, &options, &error))
 *         fprintf(stderr, "%s\n", error.message);
 *
 * The library keeps no global state and never exits, so several jobs may run at once. This header
 * goes from what every job needs down to what only an observer does:
 *
 *     1. bytes and errors     4. inside a callback     7. watching a run
 *     2. types and keys       5. running a job         8. Hadoop's serialisation
 *     3. jobs                 6. built-in jobs         9. inline code
 */
#ifndef RIFFLE_H
#define RIFFLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define RIFFLE_VERSION "0.1.0"
#define RIFFLE_PRINTF(text, rest) __attribute__((format(printf, text, rest)))

enum {
    RIFFLE_MAX_RECORD = 256 << 20,
    RIFFLE_MAX_KEYS = 64,
    RIFFLE_MAX_REDUCERS = 10000,
    RIFFLE_MAX_THREADS = 1024,
    RIFFLE_MAX_TYPE_SIZE = 1024, /* riffle_type.size */
    RIFFLE_MAP_ONLY = -1,        /* as a number of reducers: no shuffle and no reduce */
};

/* ---- 1. Bytes and errors ------------------------------------------------------------------- */

/* Bytes that someone else owns. They may hold NUL and do not end with one. */
typedef struct riffle_bytes {
    const char *data;
    size_t size;
} riffle_bytes;

#define RIFFLE_NOTHING ((riffle_bytes){"", 0})

static inline riffle_bytes riffle_string(const char *text) {
    return (riffle_bytes){text, strlen(text)};
}

/* Bytes that grow. Start from {0}. Once memory runs out `failed` stays set, so check it once. */
typedef struct riffle_buffer {
    char *data;
    size_t size, capacity;
    bool failed;
} riffle_buffer;

void riffle_append(riffle_buffer *buffer, riffle_bytes bytes);
void riffle_printf(riffle_buffer *buffer, const char *format, ...) RIFFLE_PRINTF(2, 3);
void riffle_print_int(riffle_buffer *buffer, int64_t number); /* as "%d" does, but faster */
/* Appends text that is safe on a terminal: control bytes and broken UTF-8 become escapes. */
void riffle_append_escaped(riffle_buffer *buffer, riffle_bytes bytes);
void riffle_buffer_free(riffle_buffer *buffer);

typedef enum riffle_status {
    RIFFLE_OK,
    RIFFLE_FAILED,
    RIFFLE_MISUSED,   /* the job or its options make no sense */
    RIFFLE_CANCELLED, /* by riffle_cancel */
    RIFFLE_CLOSED,    /* whoever was reading the output has stopped */
} riffle_status;

typedef struct riffle_error {
    riffle_status status;
    char message[2048]; /* safe to print; advice may follow on further lines */
} riffle_error;

/* ---- 2. Types and keys --------------------------------------------------------------------- */

/* Keys and values travel as bytes; a type says how to order, print and store them. A type of your
 * own works as Hadoop's WritableComparable does: `write` turns a struct of `size` bytes into what
 * travels, and `read` turns it back, returning false if the bytes are no such record. */
typedef struct riffle_type {
    const char *java_class; /* its name in a SequenceFile */
    size_t size;
    void (*write)(riffle_buffer *out, const void *record);
    bool (*read)(riffle_bytes *in, void *record); /* the record may point into `in` */
    void (*print)(riffle_buffer *out, const void *record);
    int (*compare)(const void *a, const void *b); /* default: by the written bytes */
    /* Speeds `compare` up: prefix(a) < prefix(b) must mean that a comes before b. */
    uint64_t (*prefix)(const void *record);
    int32_t (*hash)(const void *record); /* default: Text's hash of the written bytes */
} riffle_type;

/* Hadoop's Text (the default: any bytes), IntWritable, LongWritable, DoubleWritable and
 * NullWritable, which prints as nothing and takes its TAB with it. */
extern const riffle_type riffle_text, riffle_int, riffle_long, riffle_double, riffle_null;

/* Numbers travel as 8 bytes that memcmp puts in numeric order. */
static inline uint64_t riffle_big_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? word : __builtin_bswap64(word);
}

static inline uint64_t riffle_int_word(int64_t number) {
    return riffle_big_endian((uint64_t)number ^ UINT64_C(1) << 63);
}

static inline uint64_t riffle_double_word(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return riffle_big_endian(bits >> 63 ? ~bits : bits | UINT64_C(1) << 63);
}

/* The bytes of a riffle_int or riffle_long, and of a riffle_double. They last to the block's end.
 */
#define RIFFLE_INT_BYTES(n) ((riffle_bytes){(const char *)&(uint64_t){riffle_int_word(n)}, 8})
#define RIFFLE_DOUBLE_BYTES(x) ((riffle_bytes){(const char *)&(uint64_t){riffle_double_word(x)}, 8})

static inline int64_t riffle_to_int(riffle_bytes bytes) {
    uint64_t word;
    memcpy(&word, bytes.data, sizeof word);
    return (int64_t)(riffle_big_endian(word) ^ UINT64_C(1) << 63);
}

static inline double riffle_to_double(riffle_bytes bytes) {
    uint64_t bits = (uint64_t)riffle_to_int(bytes);
    bits = bits >> 63 ? ~bits | UINT64_C(1) << 63 : bits;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

typedef enum riffle_kind {
    RIFFLE_INFER, /* in a table: num, size, date or text, by the column's first values */
    RIFFLE_TEXT,
    RIFFLE_BYTES,
    RIFFLE_INT,
    RIFFLE_NUM,
    RIFFLE_SIZE,
    RIFFLE_DATE,
    RIFFLE_NATURAL,
    RIFFLE_LOCALE,
    RIFFLE_LEADING_NUM,  /* the number that the text starts with, as `sort -n`; never fails */
    RIFFLE_LEADING_SIZE, /* the same for `sort -h` */
} riffle_kind;

/* One field of a composite key, or one column that a job reads from a table. */
typedef struct riffle_field {
    const char *name; /* in a table, with no `column`: the header name to look for */
    size_t column;    /* from 1. In a table, with no `name` either: the whole row */
    riffle_kind kind;
    const char *format; /* RIFFLE_DATE: a strptime format. RIFFLE_LOCALE: the language tag */
    bool descending, ignore_case;
    bool decimal_comma; /* 1.234,5 */
    bool inferred;      /* set by the engine: it chose the kind */
    bool tie_break;     /* set by the engine: it added this field for `keep_spellings` */
} riffle_field;

/* How a table was read, once the engine has looked at its head. */
typedef struct riffle_table {
    char separator; /* ' ' is runs of blanks, and 0 is none */
    bool quotes;
    bool has_header;
    bool header_assumed;       /* the data could not say whether there is one */
    const char *line_end;      /* the first row's */
    riffle_bytes title;        /* the rows above the header, with their line ends */
    riffle_bytes header;       /* with its line end */
    const riffle_bytes *names; /* the header's cells */
    size_t name_count;
    const riffle_field *keys; /* the job's, with every column and kind settled */
    size_t key_count, group_key_count;
    const riffle_field *columns;
    size_t column_count;
} riffle_table;

/* ---- 3. Jobs ------------------------------------------------------------------------------- */

/* What a callback is running in. It belongs to one thread. */
typedef struct riffle_task riffle_task;

/* What `map` is given. The bytes last until it returns. */
typedef struct riffle_record {
    riffle_bytes key;          /* a line: empty. A row: its key fields. A pair: its key */
    riffle_bytes value;        /* a line or row without its line end, or a pair's value */
    const riffle_bytes *cells; /* a row: the job's `columns`, unquoted and trimmed */
} riffle_record;

/* Many rows of a table, column by column. Each key and cell may be read 64 bytes past its end. */
typedef struct riffle_rows {
    size_t count;
    const riffle_bytes *keys;
    bool *left; /* rows that are left to `map`: any that you mark, or riffle_rows_column does */
    bool ascii; /* all of their text is known to be */
} riffle_rows;

typedef enum riffle_reads {
    RIFFLE_LINES, /* ended by LF, CRLF or CR */
    RIFFLE_TABLE, /* rows, with the key taken from the columns that `keys` names */
    RIFFLE_PAIRS, /* SequenceFiles of `input_key` and `input_value`; text still comes as lines */
} riffle_reads;

typedef enum riffle_partitioner {
    RIFFLE_JOBS_CHOICE, /* its `partition` callback if it has one, else RIFFLE_RANGE */
    RIFFLE_RANGE,       /* balanced, and the parts joined in order are sorted */
    RIFFLE_HASH,        /* Hadoop's */
    RIFFLE_SECTIONS,    /* equal sections of a whole number up to a maximum, highest first */
} riffle_partitioner;

/* Callbacks run on many threads at once. The engine only reads this struct. */
typedef struct riffle_job riffle_job;
struct riffle_job {
    const char *name;
    void *context; /* for the callbacks */

    /* Emits pairs for one record. Default: the record as it is, so a table comes out sorted. */
    void (*map)(riffle_task *task, const riffle_record *record);
    /* Folds `value` into the one held for its key, before the shuffle. It may change `held` in
     * place and return that, or return other bytes. Either value may be the result of earlier
     * folds, and the order of folds must not matter. */
    riffle_bytes (*combine)(riffle_task *task, char *held, size_t held_size, riffle_bytes value);
    /* From 0 to reducers - 1. */
    int (*partition)(riffle_task *task, riffle_bytes key, int reducers);
    /* The order of keys. Default: the key type's `compare`, or else memcmp. */
    int (*compare)(void *context, riffle_bytes a, riffle_bytes b);
    uint64_t (*prefix)(void *context, riffle_bytes key); /* as riffle_type's, for `compare` */
    /* Whether two neighbouring keys go to one call of `reduce`. Default: if they are equal. */
    bool (*group)(void *context, riffle_bytes a, riffle_bytes b);
    /* Takes a group's values from riffle_next_value, in input order. Default: emits them all. */
    void (*reduce)(riffle_task *task, riffle_bytes key);

    /* What `map` emits. The key is of `key_type`, or else made of the fields in `keys`. */
    const riffle_type *key_type, *value_type;
    const riffle_field *keys;
    size_t key_count;
    size_t group_key_count; /* group by this many fields, and sort by the rest. Default: all */
    /* What `reduce` emits. Default: the same as `map`. */
    const riffle_type *output_key, *output_value;

    riffle_reads reads;
    const riffle_type *input_key, *input_value; /* RIFFLE_PAIRS */
    const riffle_field *columns;                /* RIFFLE_TABLE: cells for `map` */
    size_t column_count;
    bool keep_spellings; /* RIFFLE_TABLE: 007 and 7 are two keys where the kind was inferred */
    bool keep_breaks;    /* a SequenceFile's record may come as several lines, and not fail */
    bool header_once;   /* RIFFLE_LINES: skip the first input's header where later ones repeat it */
    bool keep_encoding; /* write the input's encoding and byte-order mark, not UTF-8 */
    /* RIFFLE_TABLE: the text atop each output file. Default: the input's title and header. */
    void (*header)(void *context, const riffle_table *table, riffle_buffer *out);

    /* Defaults that riffle_options overrides for the last job of a chain. */
    int reducers;
    riffle_partitioner partitioner;
    const char *part_prefix; /* default "part-r-", or "part-m-" with no reducers */

    /* Promises that buy speed. */
    bool stateless;  /* `reduce` keeps nothing between groups, so threads may share a partition */
    bool repeatable; /* `map` only emits, so the engine may try it on samples of the input */

    /* Chains. The pairs that this job puts out are the records of `next`. */
    const riffle_job *next;
    /* Asked after each round's map, from 1: true feeds this round's result to this job again. */
    bool (*again)(void *context, int round);
    /* Takes the last job's pairs in order, one call at a time, in place of any output file. To
     * fail the run it fills in `error` and returns false. */
    bool (*collect)(void *context, riffle_bytes key, riffle_bytes value, riffle_error *error);

    /* Larger steps, in place of `map` and `reduce`. `lines` is a split's whole lines, the last
     * one ended too, and 64 bytes past it may be read. */
    void (*map_split)(riffle_task *task, riffle_bytes lines);
    /* A shortcut for a table's `map` while pairs are being combined, and nobody is tracing. */
    void (*map_rows)(riffle_task *task, const riffle_rows *rows);
    void (*reduce_partition)(riffle_task *task); /* loops over riffle_next_group */
    /* Asks for splits of up to this size, each passed to `map_split` whole even when tracing. */
    size_t split_size;

    /* Called after a map task's last record, as Hadoop's cleanup is. It may emit. */
    void (*end_map)(riffle_task *task);
    /* A thread's own state, made before its first task and found by riffle_local. */
    void *(*open_local)(riffle_task *task);
    void (*close_local)(void *local);
    void (*release)(riffle_job *job); /* see riffle_free_job */
};

/* ---- 4. Inside a callback ------------------------------------------------------------------ */

/* Puts out one pair. The bytes are copied. */
void riffle_emit(riffle_task *task, riffle_bytes key, riffle_bytes value);
/* The same for many, and faster. It may read 64 bytes past the end of each key. */
void riffle_emit_many(riffle_task *task, const riffle_bytes *keys, const riffle_bytes *values,
                      size_t count);
/* From map_rows: each row's cell of one of the job's `columns`, until the next call. A row whose
 * cell is absent or has quotes inside is marked as left. */
const riffle_bytes *riffle_rows_column(riffle_task *task, size_t index);
/* From a reducer: puts out a table's row, which brings its own line end. */
void riffle_emit_row(riffle_task *task, riffle_bytes row);

/* A value lasts until the next one is asked for, and a group's key until the next group is. */
bool riffle_next_value(riffle_task *task, riffle_bytes *value);
bool riffle_next_group(riffle_task *task, riffle_bytes *key);
/* The last value's own key, which differs from the group's under a secondary sort. */
riffle_bytes riffle_value_key(riffle_task *task);

/* A composite key: add each of the job's fields in turn, then take the key, which lasts until the
 * next is begun. riffle_key_add_text parses the text as its field's kind, and returns false if it
 * does not fit. */
void riffle_key_add_int(riffle_task *task, int64_t number);
bool riffle_key_add_text(riffle_task *task, riffle_bytes text);
riffle_bytes riffle_key_take(riffle_task *task);
/* A field of such a key, from 0. The text lasts as long as the key, or until the next call for
 * that field. */
int64_t riffle_key_int(riffle_task *task, riffle_bytes key, size_t index);
riffle_bytes riffle_key_text(riffle_task *task, riffle_bytes key, size_t index);

/* These results last until the callback, or its next riffle_emit, has returned. */
riffle_bytes riffle_format(riffle_task *task, const char *format, ...) RIFFLE_PRINTF(2, 3);
riffle_bytes riffle_pack(riffle_task *task, const riffle_type *type, const void *record);

typedef struct riffle_edges {
    uint64_t near, far;
} riffle_edges;
typedef struct riffle_word_reader {
    riffle_bytes rest;  /* what follows the last word taken */
    riffle_edges edges; /* the reader's own */
} riffle_word_reader;
/* Takes the next word off a text, split as Hadoop's WordCount does. Start with {.rest = text}. */
static inline bool riffle_next_word(riffle_word_reader *words, riffle_bytes *word);
/* Takes `text` up to the next `separator` off it, or all of it if there is none. */
riffle_bytes riffle_next_cell(riffle_bytes *text, char separator);
bool riffle_parse_int(riffle_bytes text, int64_t *number);
/* A `combine` and a `reduce` that add up riffle_int or riffle_long values. */
riffle_bytes riffle_sum_combine(riffle_task *task, char *held, size_t held_size,
                                riffle_bytes value);
void riffle_sum_reduce(riffle_task *task, riffle_bytes key);

void riffle_count(riffle_task *task, const char *counter, int64_t amount);
/* Says that the record holding the byte `at` is bad. That fails the job with its file and line,
 * or sets it aside if there is a rejects file. Emit nothing for it. A second line of the message
 * is advice. Pass users' data through riffle_quote. */
void riffle_reject(riffle_task *task, const char *at, const char *format, ...) RIFFLE_PRINTF(3, 4);
void riffle_fail(riffle_task *task, const char *format, ...) RIFFLE_PRINTF(2, 3);
/* Adds a line to the run's problems without failing it. */
void riffle_log(riffle_task *task, riffle_bytes line);
/* True once the task's work is no longer wanted. A slow callback should ask now and then. */
bool riffle_stopping(const riffle_task *task);

/* A short, escaped copy of a value in double quotes, for messages: riffle_quote(value).text */
typedef struct riffle_quoted {
    char text[256];
} riffle_quoted;
riffle_quoted riffle_quote(riffle_bytes value);

typedef struct riffle_task_info {
    bool is_map;
    size_t number;       /* among its stage's tasks, from 0 */
    int round;           /* under `again`, from 1 */
    int partition;       /* a reducer's */
    int reducers;        /* 0 for a map-only job */
    bool combining;      /* false if riffle_options.no_combiner is set */
    const char *file;    /* a mapper's */
    uint64_t first_line; /* of its split, from 1 */
    const riffle_table *table;
    const riffle_job *job;
} riffle_task_info;

riffle_task_info riffle_info(const riffle_task *task);
uint64_t riffle_line(riffle_task *task, const char *at); /* the input line that holds `at` */
void *riffle_context(const riffle_task *task);
void *riffle_local(const riffle_task *task);
/* The calling thread's task, or NULL. Safe in a signal handler, to say where a crash was. */
const riffle_task *riffle_current_task(void);
/* For that handler, just before it ends the program: removes the run's unfinished files. */
void riffle_abandon(const riffle_task *task);

/* ---- 5. Running a job ---------------------------------------------------------------------- */

/* A file, a directory or "-". With `bytes` or an `fd` above 0, `path` only names the input. A
 * regular file's `fd` is read from its start, and left open. */
typedef struct riffle_input {
    const char *path;
    riffle_bytes bytes;
    int fd;
} riffle_input;

typedef enum riffle_choice { RIFFLE_AUTO, RIFFLE_YES, RIFFLE_NO } riffle_choice;

typedef struct riffle_table_options {
    char separator; /* ' ' is runs of blanks */
    char decimal;   /* '.' or ',' */
    riffle_choice quotes, header;
    size_t skip; /* title rows */
    bool lines;  /* with whole rows as the key: plain lines, even if they look like a table */
    const riffle_input *like; /* settle all the rest from this input's head, not the run's own */
    bool no_preamble;         /* the inputs start with records, even if the table has a header */
} riffle_table_options;

typedef struct riffle_event riffle_event;

typedef struct riffle_options {
    const riffle_input *inputs; /* default: standard input */
    size_t input_count;
    const char *encoding;
    riffle_table_options table;
    const char *rejects; /* the file for bad records. Default: the first one fails the job */

    const char *output_file, *output_directory; /* default: standard output */
    bool overwrite;                             /* a directory that holds only a job's output */
    bool no_output;                             /* write nothing; `browse` still works */
    bool sequence_file;
    char output_separator; /* for a table's rows */
    uint64_t top;          /* only this many results */

    int reducers; /* or RIFFLE_MAP_ONLY */
    riffle_partitioner partitioner;
    int64_t sections_max;
    const char *const *bounds; /* each range's last value of the first key field */
    size_t bound_count;
    bool no_combiner;

    int threads;
    size_t split_size, memory;
    const char *temp_directory;

    bool observe; /* also gather partition ranges, hot keys and the workers' activity */
    bool browse;  /* keep the output readable by riffle_read_output */
    bool paused;
    bool pause_before_commit; /* pause once the last task is done */
    int stdin_copy; /* above 0: what is read from standard input is written to this fd too */
    /* Hears of every record's every move, on the worker threads. False ends the tracing. */
    bool (*trace)(void *context, const riffle_event *event);
    void *trace_context;
} riffle_options;

/* Runs the job, and those chained to it, to the end. */
bool riffle_execute(const riffle_job *job, const riffle_options *options, riffle_error *error);

/* The same in the background. What `job` and `options` point to must outlive the run. */
typedef struct riffle_run riffle_run;
riffle_run *riffle_start(const riffle_job *job, const riffle_options *options, riffle_error *error);
bool riffle_wait(riffle_run *run, riffle_error *error);
int riffle_done_fd(const riffle_run *run); /* for poll: readable once the run has ended */
void riffle_cancel(riffle_run *run);       /* nothing is committed */
void riffle_free(riffle_run *run);         /* cancels it and waits, if need be */

/* A job file ends with RIFFLE_MAIN(its_job). `riffle run` finds the job by it. Built on its own,
 * the file becomes a program that runs the job from the files it is given to standard output. */
#define RIFFLE_MAIN(job)                                                                           \
    __attribute__((visibility("default"))) const riffle_job *riffle_main_job = &(job);             \
    int main(int argc, char **argv) {                                                              \
        riffle_input inputs[argc];                                                                 \
        memset(inputs, 0, sizeof inputs);                                                          \
        for (int i = 1; i < argc; i++)                                                             \
            inputs[i - 1].path = argv[i];                                                          \
        riffle_options options = {.inputs = inputs, .input_count = (size_t)argc - 1};              \
        riffle_error error;                                                                        \
        if (riffle_execute(riffle_main_job, &options, &error))                                     \
            return 0;                                                                              \
        fprintf(stderr, "%s: %s\n", argv[0], error.message);                                       \
        return 1;                                                                                  \
    }

/* ---- 6. Built-in jobs ---------------------------------------------------------------------- */

/* Each returns NULL and an error, or a job for riffle_free_job. What the settings point to must
 * outlive the job. */
void riffle_free_job(riffle_job *job);

typedef struct riffle_sort_settings {
    const riffle_field *keys; /* default: whole lines */
    size_t key_count;
    bool unique; /* keep the first record of each key */
    bool check;  /* write nothing, and fail at the first record out of order */
} riffle_sort_settings;
riffle_job *riffle_sort_job(const riffle_sort_settings *settings, riffle_error *error);

typedef enum riffle_words {
    RIFFLE_WORDS_UNICODE,
    RIFFLE_WORDS_SPACE,
    RIFFLE_WORDS_LETTERS
} riffle_words;

typedef struct riffle_count_settings {
    riffle_words words;
    bool keep_case;
    const riffle_input *dictionaries, *stop_lists;
    size_t dictionary_count, stop_list_count;
    bool rank; /* chain the rank job after it */
} riffle_count_settings;
riffle_job *riffle_count_job(const riffle_count_settings *settings, riffle_error *error);
riffle_job *riffle_rank_job(riffle_error *error);

typedef enum riffle_function {
    RIFFLE_COUNT,
    RIFFLE_SUM,
    RIFFLE_MIN,
    RIFFLE_MAX,
    RIFFLE_MEAN
} riffle_function;

typedef struct riffle_aggregate {
    riffle_function function;
    riffle_field column;
} riffle_aggregate;

typedef struct riffle_group_settings {
    const riffle_field *keys;
    size_t key_count;
    const riffle_aggregate *aggregates;
    size_t aggregate_count;
    bool rank;              /* order the rows by the first aggregate, falling */
    const riffle_field *by; /* in place of aggregates: each group's records in this order */
    size_t by_count;
    uint64_t top; /* with `by`: only this many of each group */
} riffle_group_settings;
riffle_job *riffle_group_job(const riffle_group_settings *settings, riffle_error *error);

typedef struct riffle_stream_settings {
    const char *mapper, *combiner, *reducer; /* commands */
    const char *const *properties;           /* Hadoop's, as name=value */
    const char *const *environment;          /* NAME=value */
    const char *const *files;                /* that the commands expect beside them */
    size_t property_count, environment_count, file_count;
    const char *partitioner; /* a Hadoop class name */
} riffle_stream_settings;
riffle_job *riffle_stream_job(const riffle_stream_settings *settings, riffle_error *error);

riffle_job *riffle_cat_job(riffle_error *error);

/* One half of any job with one shuffle, as a filter for Hadoop Streaming or Spark: the map phase
 * prints pairs as ASCII lines, and the reduce phase reads those. This adjusts `options` to suit. */
typedef enum riffle_phase { RIFFLE_MAP_PHASE, RIFFLE_REDUCE_PHASE } riffle_phase;
riffle_job *riffle_phase_job(const riffle_job *job, riffle_phase phase, riffle_options *options,
                             riffle_error *error);

/* ---- 7. Watching a run --------------------------------------------------------------------- */

/* Any thread may call these, until riffle_free. `job` counts along the chain, from 0. */

typedef enum riffle_stage {
    RIFFLE_SPLIT,
    RIFFLE_MAP,
    RIFFLE_SHUFFLE,
    RIFFLE_SORT,
    RIFFLE_REDUCE,
    RIFFLE_WRITE,
    RIFFLE_STAGES /* their number; as a worker's activity, idle */
} riffle_stage;

typedef enum riffle_state { RIFFLE_WAITING, RIFFLE_RUNNING, RIFFLE_DONE } riffle_state;

typedef struct riffle_stage_progress {
    riffle_state state;
    double fraction; /* below 0 if unknown, as for a pipe */
    double seconds;  /* from its start; sort, reduce and write overlap */
    uint64_t tasks, records_in, records_out;
} riffle_stage_progress;

typedef struct riffle_progress {
    size_t job_count, current_job;
    bool paused, finished;
    int workers;
    double seconds;                       /* not counting pauses */
    uint64_t memory_bytes, memory_budget; /* held between stages, and the limit */
    uint64_t spilled_bytes;
    size_t problem_count;
} riffle_progress;

typedef struct riffle_job_progress {
    const riffle_job *job;
    int round;
    riffle_stage_progress stages[RIFFLE_STAGES];
    uint64_t input_bytes, input_size; /* read so far, and in all: 0 if unknown */
    uint64_t output_bytes;
    int partitions;
    const char *partitioner;   /* "range", "hash", "sections", "bounds" or "custom" */
    const riffle_table *table; /* once settled, if the job reads one */
    const char *encoding;      /* the input's, once known */
} riffle_job_progress;

typedef struct riffle_partition {
    riffle_state state;
    bool estimated;                 /* its range is the sample's guess, until the map ends */
    uint64_t records, records_done; /* sent to it, and reduced */
    uint64_t rows;                  /* of output so far */
    char first[128], last[128];     /* its range of keys as escaped text; empty if unknown */
} riffle_partition;

typedef struct riffle_counter {
    char name[128]; /* escaped; a hot key's text in riffle_get_hot_key */
    int64_t value;
} riffle_counter;

/* The counter of records that went to the rejects file. */
#define RIFFLE_REJECTED_COUNTER "Rejected records"

riffle_progress riffle_get_progress(riffle_run *run);
riffle_job_progress riffle_get_job(riffle_run *run, size_t job);
/* Each of these returns false past the last one. Hadoop's counters come before the job's own. */
bool riffle_get_partition(riffle_run *run, size_t job, int index, riffle_partition *partition);
bool riffle_get_counter(riffle_run *run, size_t job, size_t index, riffle_counter *counter);
bool riffle_get_hot_key(riffle_run *run, size_t job, size_t index, riffle_counter *key);
/* Appends a rejected record or a logged line, escaped. Only the first thousand are kept. */
bool riffle_get_problem(riffle_run *run, size_t index, riffle_buffer *text);

/* A worker turned to `stage` at this time on riffle_progress's clock. */
typedef struct riffle_activity {
    double seconds;
    riffle_stage stage;
} riffle_activity;
/* Takes the next change after `*cursor`, which starts at 0. Poll: only recent ones are kept. */
bool riffle_next_activity(riffle_run *run, int worker, uint64_t *cursor, riffle_activity *activity);

/* Visits a partition's output rows from `first` on, as UTF-8 text without line ends, until `visit`
 * returns false or the rows written so far run out. Returns false if they cannot be read. */
bool riffle_read_output(riffle_run *run, int partition, uint64_t first,
                        bool (*visit)(void *context, uint64_t row, riffle_bytes text),
                        void *context);
/* Writes the output of a finished run with `browse` to a text file, whole or not at all. */
bool riffle_save_output(riffle_run *run, const char *path, riffle_error *error);
/* Takes the next cell off a row of `table`, and appends its unquoted text to `cell`. The row's
 * data is NULL after its last cell, and then this returns false. */
bool riffle_table_next_cell(const riffle_table *table, riffle_bytes *row, riffle_buffer *cell);

/* Workers stop between tasks. A paused run can be let on by one task, or to its next stage. */
void riffle_pause(riffle_run *run, bool paused);
void riffle_step(riffle_run *run);
void riffle_step_stage(riffle_run *run);

/* One task's events come in order, from one thread. Pairs with equal keys reach the reducer in the
 * order of their SENT events, taken task by task, which tells them apart. */
typedef enum riffle_event_kind {
    RIFFLE_READ,     /* map: a record, or a whole split, is read. `text` shows it */
    RIFFLE_EMITTED,  /* map: that record gave this pair */
    RIFFLE_COMBINED, /* map: the pair just emitted was folded in, and `value` is now held */
    RIFFLE_SENT,     /* map: a pair leaves for the shuffle */
    RIFFLE_GROUPED,  /* reduce: a group begins */
    RIFFLE_RECEIVED, /* reduce: a pair of that group arrives, whether or not it is asked for */
    RIFFLE_WRITTEN,  /* a pair is put out. `text` shows it */
} riffle_event_kind;

struct riffle_event {
    riffle_event_kind kind;
    size_t job, task;
    int round, worker;
    int partition;    /* -1 where it is not known yet: ranges are cut after the map */
    const char *file; /* READ; NULL further down a chain. It lasts as long as the run */
    uint64_t line;    /* READ: from 1. Down a chain, the pair's number in the earlier output */
    riffle_bytes key, value, text;
};

/* Append a map output's key or value as text, not yet escaped. */
void riffle_print_key(riffle_run *run, size_t job, riffle_bytes key, riffle_buffer *out);
void riffle_print_value(riffle_run *run, size_t job, riffle_bytes value, riffle_buffer *out);

typedef struct riffle_key_part {
    const char *name, *kind; /* the name may be NULL */
    bool descending;
    riffle_bytes sort_bytes;      /* within the key */
    riffle_buffer text, writable; /* emptied and filled by each call; the caller frees them */
} riffle_key_part;
bool riffle_explain_key(riffle_run *run, size_t job, riffle_bytes key, size_t field,
                        riffle_key_part *part);
const char *riffle_kind_name(riffle_kind kind);

/* ---- 8. Hadoop's serialisation ------------------------------------------------------------- */

/* Java's DataOutput and DataInput, for a riffle_type. A read takes its bytes off `in`. */
void riffle_write_int(riffle_buffer *out, int32_t number);
void riffle_write_long(riffle_buffer *out, int64_t number);
void riffle_write_vlong(riffle_buffer *out, int64_t number);
void riffle_write_double(riffle_buffer *out, double number);
void riffle_write_text(riffle_buffer *out, riffle_bytes text);
bool riffle_read_int(riffle_bytes *in, int32_t *number);
bool riffle_read_long(riffle_bytes *in, int64_t *number);
bool riffle_read_vlong(riffle_bytes *in, int64_t *number);
bool riffle_read_double(riffle_bytes *in, double *number);
bool riffle_read_text(riffle_bytes *in, riffle_bytes *text);
int32_t riffle_hash_text(riffle_bytes text);

/* Java's writeUTF takes text that is well-formed UTF-8 and at most 65,535 bytes once written. Ask
 * riffle_fits_utf first: a longer text fails the buffer. riffle_read_utf gives the text as it is
 * stored, in Java's modified UTF-8, which is what the last three take. It may be written again. */
bool riffle_fits_utf(riffle_bytes text);
void riffle_write_utf(riffle_buffer *out, riffle_bytes text);
bool riffle_read_utf(riffle_bytes *in, riffle_bytes *stored);
void riffle_print_utf(riffle_buffer *out, riffle_bytes stored); /* as ordinary UTF-8 */
int riffle_compare_utf(riffle_bytes a, riffle_bytes b);         /* String.compareTo's order */
uint64_t riffle_prefix_utf(riffle_bytes stored);                /* a `prefix` for that order */

/* ---- 9. Inline code ------------------------------------------------------------------------ */

/* A bit wherever a word starts or ends in the first 128 bytes of a text that is not empty. */
riffle_edges riffle_word_edges(riffle_bytes text);
riffle_bytes riffle_first_word(riffle_bytes text); /* empty, at the text's end, if there is none */

/* Many edges are found at once, so that no word has to wait for the end of the last. */
static inline bool riffle_next_word(riffle_word_reader *words, riffle_bytes *word) {
    riffle_edges edges = words->edges, later = {0, 0};
    if (!(edges.near & (edges.near - 1))) {
        if (!words->rest.size)
            return false;
        edges = riffle_word_edges(words->rest);
    }
    uint64_t after_start = edges.near & (edges.near - 1);
    size_t end;
    if (__builtin_expect(after_start != 0, 1)) {
        size_t start = (unsigned)__builtin_ctzll(edges.near);
        end = (unsigned)__builtin_ctzll(after_start);
        word->data = words->rest.data + start;
        word->size = end - start;
        later.near = (after_start & (after_start - 1)) >> end | edges.far << (64 - end);
        later.far = edges.far >> end;
    } else {
        *word = riffle_first_word(words->rest);
        end = (size_t)(word->data - words->rest.data) + word->size;
    }
    words->edges = later;
    words->rest.data += end;
    words->rest.size -= end;
    return word->size > 0;
}

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
