#include "run/map.h"

#include "run/buckets.h"
#include "run/emit.h"
#include "run/leftovers.h"
#include "run/records.h"
#include "run/rejects.h"
#include "run/results.h"
#include "run/task.h"

static uint64_t input_size(const Pass *pass) {
    return pass->from ? pass->from->bytes + 1 : pass->run->inputs.text_size;
}

static size_t expected_tasks(const Pass *pass) {
    if (pass->from)
        return ARRAY_COUNT(HandedSplit, pass->from->splits);
    size_t files = pass->job->split_size ? pass->run->inputs.list.count : 1;
    return input_size(pass) ? input_size(pass) / pass->split_size + files : 0;
}

bool map_prepare(Pass *pass, Error *error) {
    riffle_run *run = pass->run;
    uint64_t size = input_size(pass);
    size_t share =
        min_size(size ? size : SIZE_MAX, run->budget / 2) / (run->crew.workers * SPLITS_PER_WORKER);
    pass->split_size = run->options.split_size ? run->options.split_size
                       : pass->job->split_size ? min_size(pass->job->split_size, RIFFLE_MAX_RECORD)
                                               : clamp_size(share, SMALLEST_SPLIT, LARGEST_SPLIT);
    pass->reader = (Reader){.inputs = &run->inputs,
                            .split_size = pass->split_size,
                            .one_file_each = pass->job->split_size > 0,
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    pass->view->stages[RIFFLE_SPLIT].tasks = expected_tasks(pass);
    return rejects_open(pass, error) && buckets_from_input(pass, size, error);
}

static void end_map_task(riffle_task *task, uint64_t bytes) {
    Pass *pass = task->pass;
    records_finish(task);
    if (pass->job->end_map && task_is_well(task))
        pass->job->end_map(task);
    /* A combiner's table lasts across tasks, unless someone wants to see each task's own. */
    if (task->to_shuffle)
        emit_flush(task, pass->run->options.split_size || task_is_traced(task));
    else
        results_submit(task, true, false);
    rejects_submit(task, true);
    task->mapper.split = (Split){0};
    pass->view->stages[RIFFLE_MAP].done += bytes;
    task_end(task);
}

static bool map_from_files(riffle_task *task) {
    Reader *reader = &task->pass->reader;
    Claim *claim = &task->mapper.claim;
    if (!reader_claim(reader, claim))
        return false;
    task_begin(task, claim->task, RIFFLE_MAP);
    for (Split split;
         reader_next_split(reader, claim, &split) && task_is_well(task) && !riffle_stopping(task);)
        records_map(task, split);
    if (task_is_well(task) && claim->error.status != RIFFLE_OK)
        task->error = claim->error;
    end_map_task(task, claim->file_bytes);
    return true;
}

static bool map_from_job(riffle_task *task) {
    const Handover *from = task->pass->from;
    size_t number = task->pass->next_task++;
    if (number >= ARRAY_COUNT(HandedSplit, from->splits))
        return false;
    task_begin(task, number, RIFFLE_MAP);
    HandedSplit handed = ARRAY_OF(const HandedSplit, from->splits)[number];
    Split split = {.frames = true, .first_line = handed.first_record};
    if (task_is_well(task) &&
        store_view(&from->store, handed.extent, &task->mapper.handed, &split.text, &task->error))
        records_map(task, split);
    end_map_task(task, handed.extent.size);
    return true;
}

static void map_tasks(void *context, size_t worker) {
    Pass *pass = context;
    riffle_task *task = &pass->tasks[worker];
    const Monitor *monitor = &pass->run->monitor;
    bool more = true;
    while (more && monitor->stop_from == SIZE_MAX && !shuffle_is_full(&pass->shuffle))
        more = pass->from ? map_from_job(task) : map_from_files(task);
    reader_free_claim(&task->mapper.claim);
    if (!more)
        pass->input_done = true;
}

bool map_run(Pass *pass, Error *error) {
    riffle_run *run = pass->run;
    size_t tasks = expected_tasks(pass);
    Crew crew = {tasks ? min_size(run->crew.workers, tasks) : run->crew.workers, &run->cancelled};
    /* Each worker holds a split, and a job may ask for large ones. */
    if (pass->split_size > LARGEST_SPLIT)
        crew.workers = clamp_size(run->budget / 4 / pass->split_size, 1, crew.workers);
    for (;;) {
        parallel_run(crew.workers, map_tasks, pass);
        if (pass->input_done || run->monitor.stop_from != SIZE_MAX)
            break;
        task_set_activity(pass->tasks, RIFFLE_SHUFFLE);
        if (!shuffle_spill(&pass->shuffle, error))
            return false;
    }
    return run_is_well(run) && (!pass->combining || leftovers_send(pass, error));
}
