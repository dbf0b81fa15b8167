#include "run/leftovers.h"

#include <stdlib.h>

#include "run/buckets.h"
#include "run/emit.h"
#include "run/task.h"

/* Each thread stands in for the owner of one table. */
static bool send_slice(void *context, size_t slice, size_t worker, Error *error) {
    const Merge *merge = context;
    const Combiner *own = merge->tables[worker];
    riffle_task *task = own->task;
    if (task_open(task) && !merger_send_slice(&task->mapper.merger, merge, slice, own, emit_folded))
        error_memory(&task->error);
    return task_check(task, error);
}

static bool empty_table(void *context, size_t table, size_t worker, Error *error) {
    (void)worker;
    const Merge *merge = context;
    riffle_task *task = merge->tables[table]->task;
    if (table < merge->count)
        combiner_clear(merge->tables[table]); /* its pairs have gone with the slices */
    if (task_open(task)) {
        emit_flush(task, true);
        task_publish(task);
    }
    return task_check(task, error);
}

bool leftovers_send(Pass *pass, Error *error) {
    Crew crew = pass->run->crew;
    Combiner **tables = calloc(crew.workers, sizeof(Combiner *));
    if (!tables)
        return error_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < crew.workers; i++)
        if (pass->tasks[i].mapper.combiner.count)
            tables[count++] = &pass->tasks[i].mapper.combiner;
    Merge merge = merge_plan(tables, count);
    Crew mergers = {merge.count, crew.cancelled};
    bool sent = buckets_from_combiners(pass, error) &&
                parallel_for(mergers, merge.slices, send_slice, &merge, error) &&
                parallel_for(crew, count, empty_table, &merge, error);
    free(tables);
    return sent;
}
