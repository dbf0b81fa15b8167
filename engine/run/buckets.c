#include "run/buckets.h"

#include "base/frame.h"
#include "input/probe.h"
#include "run/records.h"
#include "run/task.h"

typedef struct {
    riffle_task *task;
    Sample sample;
} Sampling;

static bool sample_split(Sampling *sampling, Split split) {
    Batch batch = records_probe(sampling->task, split);
    size_t bytes = 0;
    for (size_t i = 0; i < batch.count; i++)
        bytes += batch.pairs[i].record_size;
    sample_pick(&sampling->sample, &batch, 0, bytes / SAMPLES_PER_PROBE + 1);
    return batch.count >= SAMPLES_PER_PROBE;
}

static bool sample_lines(void *sampling, Bytes lines) {
    return sample_split(sampling, (Split){.text = lines, .line_byte = '\n'});
}

/* Frames can be read only from a split's start, so each split is probed there. */
static bool sample_handed(Sampling *sampling, const Handover *from, size_t probes) {
    size_t count = ARRAY_COUNT(HandedSplit, from->splits);
    for (size_t i = 0; i < count && task_is_well(sampling->task); i += count / probes + 1) {
        Extent extent = ARRAY_OF(const HandedSplit, from->splits)[i].extent;
        const char *end = extent.memory;
        Bytes key, value;
        for (size_t k = 0; k < SAMPLES_PER_PROBE * 2 && end < extent.memory + extent.size; k++)
            end = frame_get(end, &key, &value);
        sample_split(sampling, (Split){.frames = true, .text = bytes_between(extent.memory, end)});
    }
    return task_is_well(sampling->task);
}

/* Shows an observer where the ranges will probably be cut. */
static bool estimate_ranges(Pass *pass, const Sample *sample, Error *error) {
    size_t count = (size_t)pass->partitioner.count;
    uint32_t *buckets = buffer_resize(&pass->estimates, count * sizeof *buckets);
    if (!buckets)
        return error_memory(error);
    for (size_t i = 1; i < count; i++) {
        size_t rank = sample->batch.count * i / count;
        Batch one = sample->batch;
        one.pairs += sorter_index(&sample->sorter, rank);
        one.count = 1;
        if (!splitters_classify(&pass->shuffle.root->splitters, &one, &buckets[i - 1], error))
            return false;
        Board *board = &pass->run->board;
        Buffer *scratch = &pass->tasks->scratch;
        board_set_label(board, pass->view, (int)i - 1, true, sample_key(sample, rank - (rank > 0)),
                        scratch);
        board_set_label(board, pass->view, (int)i, false, sample_key(sample, rank), scratch);
    }
    return true;
}

static bool use_sample(Pass *pass, Sample *sample, size_t buckets, Error *error) {
    if (!sample_sort(sample, &pass->shuffle.order, error))
        return false;
    bool estimates = pass->run->options.observe && !pass->lead && pass->partitioner.count > 1;
    return !sample->batch.count || (shuffle_use_sample(&pass->shuffle, sample, buckets, error) &&
                                    (!estimates || estimate_ranges(pass, sample, error)));
}

bool buckets_from_input(Pass *pass, uint64_t size, Error *error) {
    riffle_run *run = pass->run;
    size_t buckets = shuffle_buckets_for(&pass->shuffle, size, pass->split_size);
    bool can_sample = pass->schema->values_are_rows || (pass->job->repeatable && !pass->combining);
    if (!can_sample || (pass->from && pass->from->store.file_count) || !pass->partitioner.count ||
        buckets < 2)
        return true;
    Sampling sampling = {.task = pass->tasks};
    Sample *sample = &sampling.sample;
    size_t probes = buckets * SAMPLES_PER_BUCKET / SAMPLES_PER_PROBE;
    bool done = task_open(sampling.task) &&
                (pass->from ? sample_handed(&sampling, pass->from, probes)
                            : probe_inputs(&run->inputs, probes, sample_lines, &sampling, error)) &&
                task_is_well(sampling.task) && use_sample(pass, sample, buckets, error);
    sample_free(sample);
    return task_check(sampling.task, error) && done;
}

bool buckets_from_combiners(Pass *pass, Error *error) {
    size_t workers = pass->run->crew.workers, keys = 0, size = 1;
    for (size_t i = 0; i < workers; i++) {
        keys += pass->tasks[i].mapper.combiner.count;
        size += pass->tasks[i].mapper.combiner.used;
    }
    size_t buckets = shuffle_buckets_for(&pass->shuffle, size, LARGEST_SPLIT);
    if (pass->lead || buckets < 2 || !shuffle_is_untouched(&pass->shuffle))
        return true;
    Sample sample = {0};
    size_t step = keys / (buckets * SAMPLES_PER_BUCKET) + 1;
    for (size_t i = 0; i < workers; i++)
        combiner_sample(&pass->tasks[i].mapper.combiner, step, &sample);
    bool done = use_sample(pass, &sample, buckets, error);
    sample_free(&sample);
    return done;
}
