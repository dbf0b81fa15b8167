#include "run/cuts.h"

#include <stdlib.h>

#include "run/cursor.h"
#include "run/loader.h"
#include "run/task.h"

typedef struct {
    Pass *pass;
    Crew crew;
    size_t units, partitions;
    /* How many records a combiner leaves depends on the threads, so its job is cut by distinct
     * keys. */
    bool by_keys;
    uint64_t *before; /* for each unit: the records, or keys, in those before it */
    Position *cuts;   /* where each partition starts, and the last ends */
} Cutter;

static riffle_task *ready_worker(const Cutter *cutter, size_t worker) {
    riffle_task *task = &cutter->pass->tasks[worker];
    task->number = 0;
    task->is_map = task->to_shuffle = false;
    task_open(task);
    return task;
}

static bool report(const riffle_task *task, Error *error) {
    task_set_activity(task, RIFFLE_STAGES);
    return task_check(task, error) && (!riffle_stopping(task) || error_cancelled(error));
}

/* Opens the cursor at one record. NULL on failure. */
static const Sorted *look_at(const Cutter *cutter, riffle_task *task, Position position) {
    cursor_open(task, position, (Position){cutter->units, 0});
    return cursor_reach(task) ? task->cursor.sorted : NULL;
}

static bool count_keys(void *context, size_t index, size_t worker, Error *error) {
    Cutter *cutter = context;
    riffle_task *task = ready_worker(cutter, worker);
    const Unit *unit = shuffle_unit(&cutter->pass->shuffle, index);
    uint64_t keys = unit->uniform && !unit->continues;
    const Sorted *sorted = unit->uniform ? NULL : look_at(cutter, task, (Position){index, 0});
    for (size_t i = 0; sorted && i < sorted->batch.count; i++)
        keys += !sorted->sorter.repeats[i];
    cutter->before[index + 1] = keys;
    return report(task, error);
}

static bool weigh_units(Cutter *cutter, Error *error) {
    Pass *pass = cutter->pass;
    if (cutter->by_keys && !parallel_for(cutter->crew, cutter->units, count_keys, cutter, error))
        return false;
    for (size_t i = 1; i <= cutter->units; i++)
        cutter->before[i] = cutter->by_keys ? cutter->before[i - 1] + cutter->before[i]
                                            : shuffle_unit(&pass->shuffle, i)->first_rank;
    return true;
}

/* The unit that holds record or key `number`, and which of its own that is. In a uniform bucket
 * the first stands for them all. */
static Position locate(const Cutter *cutter, uint64_t number) {
    size_t low = 0;
    for (size_t high = cutter->units + 1; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(cutter->before[middle] <= number ? &low : &high) = middle;
    }
    bool uniform = shuffle_unit(&cutter->pass->shuffle, low)->uniform;
    return (Position){low, uniform ? 0 : number - cutter->before[low]};
}

static Position after_group(const Cutter *cutter, riffle_task *task, Position position) {
    const Shuffle *shuffle = &cutter->pass->shuffle;
    /* One key's bucket can be passed unread, all but its last unit. */
    while (shuffle_unit(shuffle, position.unit + 1)->continues)
        position.unit++;
    const Sorted *sorted = look_at(cutter, task, position);
    if (sorted && cutter->by_keys) {
        size_t rank = 0;
        for (size_t keys = position.index; keys > 0;)
            keys -= !sorted->sorter.repeats[++rank];
        task->cursor.at.index = rank;
    }
    cursor_skip_group(task);
    return task->cursor.at;
}

static bool cut_range(void *context, size_t item, size_t worker, Error *error) {
    Cutter *cutter = context;
    riffle_task *task = ready_worker(cutter, worker);
    uint64_t total = cutter->before[cutter->units];
    if (cutter->pass->top)
        total = min_size(total, cutter->pass->top);
    uint64_t wanted =
        (uint64_t)(((uint128)total * (item + 1) + cutter->partitions - 1) / cutter->partitions);
    if (wanted)
        cutter->cuts[item + 1] = after_group(cutter, task, locate(cutter, wanted - 1));
    return report(task, error);
}

static bool find_cuts(Cutter *cutter, Error *error) {
    Pass *pass = cutter->pass;
    cutter->cuts[cutter->partitions] = (Position){cutter->units, 0};
    if (!pass->lead)
        return parallel_for(cutter->crew, cutter->partitions - 1, cut_range, cutter, error);
    uint64_t rank = 0;
    for (size_t i = 1; i < cutter->partitions; i++) {
        rank += pass->view->partitions[i - 1].records;
        cutter->cuts[i] = locate(cutter, rank);
    }
    return true;
}

static bool label_partition(void *context, size_t partition, size_t worker, Error *error) {
    const Cutter *cutter = context;
    Pass *pass = cutter->pass;
    riffle_task *task = ready_worker(cutter, worker);
    Position first = cutter->cuts[partition];
    Position last = cutter->cuts[partition + 1];
    bool is_empty = rank_at(pass, first) == rank_at(pass, last);
    for (int is_last = 0; is_last <= 1; is_last++) {
        Position at = !is_last ? first : (Position){last.unit - !last.index, 0};
        const Sorted *sorted = is_empty ? NULL : look_at(cutter, task, at);
        if (sorted && is_last)
            at.index = (last.index ? last.index : sorted->batch.count) - 1;
        board_set_label(&pass->run->board, pass->view, (int)partition, is_last,
                        sorted ? sorted_key(pass, sorted, at.index) : (Bytes){0}, &task->scratch);
    }
    return report(task, error);
}

/* A task may start at any unit if nothing in the reducer lasts from one group to the next. Records
 * that merely pass through do not even need their group whole. */
static bool can_start_at(const Pass *pass, size_t unit) {
    const riffle_job *job = pass->job;
    if (job->reduce_partition || has_own_groups(pass) || (job->reduce && !job->stateless))
        return false;
    return !shuffle_unit(&pass->shuffle, unit)->continues || (!job->reduce && !pass->run->tracing);
}

static void add_stretches(Pass *pass, int partition, Position from, Position to) {
    PartitionView *view = &pass->view->partitions[partition];
    view->records = rank_at(pass, to) - rank_at(pass, from);
    view->estimated = false;
    for (size_t unit = from.unit + 1; unit < to.unit + (to.index > 0); unit++) {
        if (can_start_at(pass, unit)) {
            Stretch stretch = {from, {unit, 0}, partition, false};
            buffer_add(&pass->stretches, &stretch, sizeof stretch);
            from = stretch.to;
        }
    }
    buffer_add(&pass->stretches, &(Stretch){from, to, partition, true}, sizeof(Stretch));
}

bool cuts_list_stretches(Pass *pass, Error *error) {
    const riffle_options *options = &pass->run->options;
    const riffle_job *job = pass->job;
    Cutter cutter = {.pass = pass,
                     .crew = pass->run->crew,
                     .units = shuffle_unit_count(&pass->shuffle),
                     .partitions = (size_t)pass->partitioner.count};
    cutter.crew.workers = clamp_size(cutter.units, 1, cutter.crew.workers);
    bool cuts_matter =
        options->output_directory || job->reduce_partition || (job->reduce && !job->stateless);
    cutter.by_keys = job->combine && cuts_matter && !pass->lead && cutter.partitions > 1;
    cutter.before = calloc(cutter.units + 1, sizeof *cutter.before);
    cutter.cuts = calloc(cutter.partitions + 1, sizeof *cutter.cuts);
    bool done = cutter.before && cutter.cuts
                    ? weigh_units(&cutter, error) && find_cuts(&cutter, error) &&
                          (!options->observe || parallel_for(cutter.crew, cutter.partitions,
                                                             label_partition, &cutter, error))
                    : false;
    for (size_t i = 0; done && i < cutter.partitions; i++)
        add_stretches(pass, (int)i, cutter.cuts[i], cutter.cuts[i + 1]);
    free(cutter.before);
    free(cutter.cuts);
    return (done && !pass->stretches.failed) || error_memory(error);
}
