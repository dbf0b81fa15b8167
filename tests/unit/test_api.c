/* The C API, called as a program that links libriffle would call it. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>
#include <riffle.h>

/* Every job's context. */
typedef struct {
    riffle_buffer out;
    riffle_error error;
    atomic_int opened, closed, largest;
} Test;

static bool collect_text(void *context, riffle_bytes key, riffle_bytes value, riffle_error *error) {
    (void)error;
    riffle_printf(&((Test *)context)->out, "%.*s=%.*s ", (int)key.size, key.data, (int)value.size,
                  value.data);
    return true;
}

static bool collect_count(void *context, riffle_bytes key, riffle_bytes count,
                          riffle_error *error) {
    char digits[32];
    snprintf(digits, sizeof digits, "%lld", (long long)riffle_to_int(count));
    return collect_text(context, key, riffle_string(digits), error);
}

static bool run(riffle_job job, Test *test, const char *text, riffle_options options) {
    riffle_input input = {.path = "memory", .bytes = riffle_string(text)};
    options.inputs = &input;
    options.input_count = 1;
    job.context = test;
    test->out.size = 0;
    bool done = riffle_execute(&job, &options, &test->error);
    riffle_append(&test->out, (riffle_bytes){"", 1});
    return done;
}

static void expect(riffle_job job, Test *test, const char *text, const char *expected) {
    const riffle_options ways[] = {{.threads = 1}, {.threads = 4, .split_size = 1}};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (!run(job, test, text, ways[i]))
            fail_msg("%s", test->error.message);
        assert_string_equal(test->out.data, expected);
    }
}

static void expect_error(riffle_job job, Test *test, riffle_options options, riffle_status status,
                         const char *words) {
    assert_false(run(job, test, "1\n2\nthree\nfour\n", options));
    assert_int_equal(test->error.status, status);
    if (!strstr(test->error.message, words))
        fail_msg("no \"%s\" in: %s", words, test->error.message);
}

static void map_words(riffle_task *task, const riffle_record *line) {
    riffle_word_reader words = {.rest = line->value};
    for (riffle_bytes word; riffle_next_word(&words, &word);)
        riffle_emit(task, word, RIFFLE_INT_BYTES(1));
}

static void map_pair(riffle_task *task, const riffle_record *line) {
    riffle_bytes rest = line->value, key = riffle_next_cell(&rest, ' ');
    riffle_emit(task, key, rest);
}

static const riffle_job count_words = {.map = map_words,
                                       .combine = riffle_sum_combine,
                                       .reduce = riffle_sum_reduce,
                                       .value_type = &riffle_long,
                                       .collect = collect_count};

static void every_callback_is_optional(void **state) {
    expect((riffle_job){.collect = collect_text}, *state, "b\na\n", "a= b= ");
    expect((riffle_job){.map = map_pair, .collect = collect_text}, *state, "b 2\na 9\nb 1",
           "a=9 b=2 b=1 ");
    expect((riffle_job){.map = map_pair, .collect = collect_text, .reducers = RIFFLE_MAP_ONLY},
           *state, "b 2\na 9\nb 1", "b=2 a=9 b=1 ");
    expect(count_words, *state, "b a\nb\n", "a=1 b=2 ");
    expect(count_words, *state, "", "");
}

static riffle_bytes keep_longest(riffle_task *task, char *held, size_t size, riffle_bytes value) {
    (void)task;
    return value.size > size ? value : (riffle_bytes){held, size};
}

static void reduce_longest(riffle_task *task, riffle_bytes key) {
    riffle_buffer longest = {0};
    for (riffle_bytes value; riffle_next_value(task, &value);)
        if (value.size > longest.size) {
            longest.size = 0;
            riffle_append(&longest, value);
        }
    riffle_emit(task, key, (riffle_bytes){longest.data, longest.size});
    riffle_buffer_free(&longest);
}

static void a_combiner_may_change_a_values_size(void **state) {
    riffle_job job = {.map = map_pair,
                      .combine = keep_longest,
                      .reduce = reduce_longest,
                      .collect = collect_text};
    expect(job, *state, "a x\nb yy\na a-value-that-outgrows-its-slot\nb z\na xx\n",
           "a=a-value-that-outgrows-its-slot b=yy ");
}

static void add_run(riffle_buffer *out, char letter, size_t size, const char *after) {
    for (size_t i = 0; i < size; i++)
        riffle_append(out, (riffle_bytes){&letter, 1});
    riffle_append(out, riffle_string(after));
}

/* The sizes lie on both sides of each limit in the combiner and its queue. */
static void pairs_of_any_size_are_combined(void **state) {
    static const size_t sizes[] = {1, 8, 16, 17, 32, 33, 254, 255, 256, 4000, 9000};
    enum { SIZES = sizeof sizes / sizeof *sizes, ROUNDS = 3, SHORT_PAIRS = 600 };
    riffle_buffer text = {0}, expected = {0};
    for (size_t i = 0; i < (size_t)ROUNDS * SIZES * SIZES; i++) {
        add_run(&text, 'k', sizes[i % SIZES], " ");
        add_run(&text, 'v', sizes[i / SIZES % SIZES], "\n");
        for (size_t more = 0; i % 40 == 0 && more < SHORT_PAIRS; more++)
            add_run(&text, 'k', 32, " sixteen-letters!\n");
    }
    for (size_t i = 0; i < SIZES; i++) {
        add_run(&expected, 'k', sizes[i], "=");
        add_run(&expected, 'v', sizes[SIZES - 1], " ");
    }
    add_run(&text, '\0', 1, "");
    add_run(&expected, '\0', 1, "");
    Test *test = *state;
    riffle_job job = {.map = map_pair,
                      .combine = keep_longest,
                      .reduce = reduce_longest,
                      .collect = collect_text};
    assert_true(run(job, test, text.data, (riffle_options){.threads = 2}));
    assert_string_equal(test->out.data, expected.data);
    riffle_buffer_free(&text);
    riffle_buffer_free(&expected);
}

enum { STEMS = 1500, ZEROS = 14, PASSES = 3 };

/* Keys that differ only in how many zeros end them have one hash, and so overflow their shelf. */
static void map_alike_keys(riffle_task *task, const riffle_record *line) {
    (void)line;
    for (size_t done = 0; done < STEMS + PASSES; done++)
        for (size_t pass = 0; pass < PASSES; pass++)
            for (size_t zeros = 0; done - pass < STEMS && zeros < ZEROS; zeros++) {
                char key[2 + ZEROS] = {(char)(1 + (done - pass) / 100),
                                       (char)(1 + (done - pass) % 100)};
                riffle_emit(task, (riffle_bytes){key, 2 + zeros}, (riffle_bytes){"vvv", pass + 1});
            }
}

static void emit_values(riffle_task *task, riffle_bytes key) {
    (void)key;
    for (riffle_bytes value; riffle_next_value(task, &value);)
        riffle_emit(task, RIFFLE_NOTHING, value);
}

static void a_growing_combiner_keeps_one_pair_for_each_key(void **state) {
    Test *test = *state;
    riffle_job job = {.map = map_alike_keys,
                      .combine = keep_longest,
                      .reduce = emit_values,
                      .collect = collect_text};
    assert_true(run(job, test, "one line\n", (riffle_options){.threads = 1}));
    assert_int_equal(strlen(test->out.data), (size_t)STEMS * ZEROS * strlen("=vvv "));
    for (const char *at = test->out.data; *at; at += strlen("=vvv "))
        assert_memory_equal(at, "=vvv ", strlen("=vvv "));
}

enum { MAPPERS = 4, SAME_LINES = 1 << 17 };

/* Holds each thread back until all have a task, so that each has a table of its own. */
static void *wait_for_the_others(riffle_task *task) {
    Test *test = riffle_context(task);
    for (test->opened++; test->opened < MAPPERS;)
        usleep(100);
    return NULL;
}

static void the_workers_tables_are_merged(void **state) {
    Test *test = *state;
    riffle_buffer text = {0};
    for (size_t i = 0; i < SAME_LINES; i++)
        riffle_append(&text, riffle_string("b a b\n"));
    add_run(&text, '\0', 1, "");
    riffle_job job = count_words;
    job.reduce = NULL; /* which shows every pair that was shuffled */
    job.open_local = wait_for_the_others;
    assert_true(run(job, test, text.data, (riffle_options){.threads = MAPPERS}));
    assert_string_equal(test->out.data, "a=131072 b=262144 ");
    riffle_buffer_free(&text);
}

/* Keys such as "b3": partitioned and grouped by the letter, and sorted by falling digit. */
static int letter_partition(riffle_task *task, riffle_bytes key, int reducers) {
    (void)task;
    return ('z' - key.data[0]) % reducers;
}

static int letter_then_falling_digit(void *context, riffle_bytes a, riffle_bytes b) {
    (void)context;
    return a.data[0] != b.data[0] ? a.data[0] - b.data[0] : b.data[1] - a.data[1];
}

static bool same_letter(void *context, riffle_bytes a, riffle_bytes b) {
    (void)context;
    return a.data[0] == b.data[0];
}

static void list_digits(riffle_task *task, riffle_bytes key) {
    char digits[16];
    size_t count = 0;
    for (riffle_bytes value; riffle_next_value(task, &value);)
        digits[count++] = riffle_value_key(task).data[1];
    riffle_emit(task, riffle_format(task, "%d%c", riffle_info(task).partition, key.data[0]),
                (riffle_bytes){digits, count});
}

static void partition_compare_and_group_are_separate(void **state) {
    riffle_job job = {.map = map_pair,
                      .partition = letter_partition,
                      .compare = letter_then_falling_digit,
                      .group = same_letter,
                      .reduce = list_digits,
                      .collect = collect_text,
                      .reducers = 2};
    expect(job, *state, "a1\nb2\nc5\na7\nb2\na3\n", "0b=22 1a=731 1c=5 ");
}

static void map_number(riffle_task *task, const riffle_record *line) {
    int64_t number;
    if (riffle_parse_int(line->value, &number))
        riffle_emit(task, RIFFLE_DOUBLE_BYTES((double)number / 4), line->value);
    else
        riffle_reject(task, line->value.data, "%s is no number", riffle_quote(line->value).text);
}

static void print_key(riffle_task *task, riffle_bytes key) {
    riffle_emit(task, riffle_format(task, "%g", riffle_to_double(key)), RIFFLE_NOTHING);
}

static void numbers_sort_as_numbers(void **state) {
    riffle_job job = {.map = map_number,
                      .reduce = print_key,
                      .key_type = &riffle_double,
                      .output_key = &riffle_text,
                      .collect = collect_text};
    expect(job, *state, "10\n-1\n9\n-20\n0\n9\n", "-5= -0.25= 0= 2.25= 2.5= ");
}

static void key_by_count(riffle_task *task, const riffle_record *pair) {
    riffle_key_add_int(task, riffle_to_int(pair->value));
    riffle_key_add_text(task, pair->key);
    riffle_emit(task, riffle_key_take(task), RIFFLE_NOTHING);
}

static void take_key_apart(riffle_task *task, riffle_bytes key) {
    riffle_emit(task, riffle_key_text(task, key, 1),
                RIFFLE_INT_BYTES(riffle_key_int(task, key, 0)));
}

static void a_chain_passes_pairs_on(void **state) {
    const riffle_field fields[] = {{.kind = RIFFLE_INT, .descending = true}, {.kind = RIFFLE_TEXT}};
    riffle_job rank = {.context = *state,
                       .map = key_by_count,
                       .reduce = take_key_apart,
                       .keys = fields,
                       .key_count = 2,
                       .output_key = &riffle_text,
                       .output_value = &riffle_long,
                       .collect = collect_count};
    riffle_job count = count_words;
    count.collect = NULL;
    count.next = &rank;
    expect(count, *state, "c b a\nb c\nd c\n", "c=3 b=2 a=1 d=1 ");
}

/* Each round takes a letter off every key, until one letter is left of the longest. */
static void shorten(riffle_task *task, const riffle_record *record) {
    bool first = riffle_info(task).round == 1;
    riffle_bytes key = first ? record->value : record->key;
    key.size -= key.size > 1;
    if (key.size > 1)
        ((Test *)riffle_context(task))->largest = (int)key.size;
    riffle_emit(task, key, first ? RIFFLE_INT_BYTES(1) : record->value);
}

static bool any_long(void *context, int round) {
    (void)round;
    return atomic_exchange(&((Test *)context)->largest, 0) > 0;
}

static void a_job_repeats_until_it_says_stop(void **state) {
    riffle_job job = count_words;
    job.map = shorten;
    job.again = any_long;
    expect(job, *state, "apple\nb\navocado\nbean\n", "a=2 b=2 ");
}

static void *open_counter(riffle_task *task) {
    Test *test = riffle_context(task);
    test->opened++;
    return test;
}

static void close_counter(void *local) {
    ((Test *)local)->closed++;
}

static void count_lines(riffle_task *task, const riffle_record *line) {
    riffle_count(task, riffle_local(task) == riffle_context(task) ? "Bytes seen" : "No local",
                 (int64_t)line->value.size);
}

static void counters_add_up_and_locals_are_closed(void **state) {
    Test *test = *state;
    riffle_job job = {.context = test,
                      .map = count_lines,
                      .open_local = open_counter,
                      .close_local = close_counter};
    riffle_input inputs[] = {{.bytes = riffle_string("ab\nc\n")}, {.bytes = riffle_string("defg")}};
    riffle_options options = {
        .inputs = inputs, .input_count = 2, .no_output = true, .threads = 3, .split_size = 2};
    riffle_run *running = riffle_start(&job, &options, &test->error);
    assert_true(running && riffle_wait(running, &test->error));
    int64_t seen = 0;
    riffle_counter counter;
    for (size_t i = 0; riffle_get_counter(running, 0, i, &counter); i++)
        seen += strcmp(counter.name, "Bytes seen") == 0 ? counter.value : 0;
    riffle_free(running);
    assert_int_equal(seen, 7);
    assert_true(test->opened > 0 && test->opened == test->closed);
}

static void give_up(riffle_task *task, riffle_bytes key) {
    riffle_fail(task, "gave up at %s", riffle_quote(key).text);
}

static int stray_partition(riffle_task *task, riffle_bytes key, int reducers) {
    (void)task, (void)key;
    return reducers;
}

static bool refuse(void *context, riffle_bytes key, riffle_bytes value, riffle_error *error) {
    (void)context, (void)key, (void)value;
    *error = (riffle_error){RIFFLE_FAILED, "no room"};
    return false;
}

static void errors_are_returned(void **state) {
    riffle_options quiet = {.no_output = true, .threads = 2, .split_size = 1};
    expect_error((riffle_job){.map = map_number}, *state, quiet, RIFFLE_FAILED,
                 "memory:3: \"three\" is no number");
    expect_error((riffle_job){.map = map_pair, .reduce = give_up}, *state, quiet, RIFFLE_FAILED,
                 "gave up at \"1\"");
    expect_error((riffle_job){.map = map_pair, .partition = stray_partition, .reducers = 2}, *state,
                 quiet, RIFFLE_FAILED, "partition");
    expect_error((riffle_job){.collect = refuse}, *state, (riffle_options){0}, RIFFLE_FAILED,
                 "no room");
    expect_error(count_words, *state, (riffle_options){.reducers = RIFFLE_MAX_REDUCERS + 1},
                 RIFFLE_MISUSED, "reducers");
    expect(count_words, *state, "still works", "still=1 works=1 ");
}

static void wait_until_unwanted(riffle_task *task, const riffle_record *line) {
    (void)line;
    ((Test *)riffle_context(task))->opened = 1;
    while (!riffle_stopping(task))
        usleep(1000);
}

static void a_run_can_be_cancelled(void **state) {
    Test *test = *state;
    riffle_job job = {.context = test, .map = wait_until_unwanted, .collect = collect_text};
    riffle_input input = {.bytes = riffle_string("a\n")};
    riffle_options options = {.inputs = &input, .input_count = 1};
    riffle_run *running = riffle_start(&job, &options, &test->error);
    assert_non_null(running);
    while (!test->opened)
        usleep(1000);
    riffle_cancel(running);
    assert_false(riffle_wait(running, &test->error));
    assert_int_equal(test->error.status, RIFFLE_CANCELLED);
    riffle_free(running);
}

enum { JOBS = 6, LINES = 20000 };

static void *count_own_word(void *context) {
    Test *test = context;
    riffle_buffer text = {0};
    for (int i = 0; i < LINES; i++)
        riffle_printf(&text, "all own%d\n", test->largest);
    run(count_words, test, text.data, (riffle_options){.threads = 2});
    riffle_buffer_free(&text);
    return NULL;
}

static void several_jobs_run_at_once(void **state) {
    (void)state;
    Test tests[JOBS] = {0};
    pthread_t threads[JOBS];
    for (int i = 0; i < JOBS; i++) {
        tests[i].largest = i;
        assert_int_equal(pthread_create(&threads[i], NULL, count_own_word, &tests[i]), 0);
    }
    for (int i = 0; i < JOBS; i++) {
        char expected[64];
        snprintf(expected, sizeof expected, "all=%d own%d=%d ", LINES, i, LINES);
        pthread_join(threads[i], NULL);
        assert_string_equal(tests[i].out.data, expected);
        riffle_buffer_free(&tests[i].out);
    }
}

/* This program leaves SIGPIPE fatal, and `head` stops reading long before its input ends. */
static void a_streaming_job_needs_no_signal_handling(void **state) {
    Test *test = *state;
    riffle_buffer text = {0};
    for (int i = 0; i < 400000; i++)
        riffle_printf(&text, "k\t%d\n", i);
    riffle_job *job =
        riffle_stream_job(&(riffle_stream_settings){.mapper = "head -n 2"}, &test->error);
    assert_non_null(job);
    riffle_job last = {.context = test, .collect = collect_text};
    job->next = &last;
    riffle_input input = {.bytes = {text.data, text.size}};
    assert_true(
        riffle_execute(job, &(riffle_options){.inputs = &input, .input_count = 1}, &test->error));
    assert_string_equal(test->out.data, "k=0 k=1 ");
    riffle_free_job(job);
    riffle_buffer_free(&text);
}

static int set_up(void **state) {
    *state = calloc(1, sizeof(Test));
    return *state == NULL;
}

static int tear_down(void **state) {
    riffle_buffer_free(&((Test *)*state)->out);
    free(*state);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_callback_is_optional),
        TEST(a_combiner_may_change_a_values_size),
        TEST(a_growing_combiner_keeps_one_pair_for_each_key),
        TEST(pairs_of_any_size_are_combined),
        TEST(the_workers_tables_are_merged),
        TEST(partition_compare_and_group_are_separate),
        TEST(numbers_sort_as_numbers),
        TEST(a_chain_passes_pairs_on),
        TEST(a_job_repeats_until_it_says_stop),
        TEST(counters_add_up_and_locals_are_closed),
        TEST(errors_are_returned),
        TEST(a_run_can_be_cancelled),
        TEST(several_jobs_run_at_once),
        TEST(a_streaming_job_needs_no_signal_handling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
