#include "run/task.h"

#include <stdlib.h>

#include "run/loader.h"

static _Thread_local const riffle_task *current_task __attribute__((tls_model("initial-exec")));

const riffle_task *riffle_current_task(void) {
    return current_task;
}

void riffle_abandon(const riffle_task *task) {
    riffle_run *run = task->pass->run;
    run->cancelled = true;
    target_close(&run->writer.target);
    target_close(&run->rejects);
    directory_close(&run->writer.directory);
}

bool task_open(riffle_task *task) {
    current_task = task;
    if (task->is_opened)
        return task_is_well(task);
    task->is_opened = true;
    Pass *pass = task->pass;
    const KeyShape *key = &pass->schema->mapped.key;
    task->mapper.combiner =
        (Combiner){.task = task, .combine = pass->job->combine, .seed = combiner_seed(pass)};
    task->mapper.partition_records = calloc((size_t)pass->partitioner.count + 1, sizeof(uint64_t));
    if (!task->mapper.partition_records)
        return error_memory(&task->error);
    task->coder = key_coder_new(key->fields, key->field_count, &task->error);
    if (task->coder && loader_open(&task->loader, task) && pass->job->open_local)
        task->local = pass->job->open_local(task);
    return task_is_well(task);
}

void task_set_activity(const riffle_task *task, riffle_stage stage) {
    board_set_activity(&task->pass->run->board, task->worker, stage);
}

void task_begin(riffle_task *task, size_t number, riffle_stage stage) {
    task->number = number;
    task->is_map = stage == RIFFLE_MAP;
    task->to_shuffle = task->is_map && task->pass->partitioner.count > 0;
    task->results = 0;
    gate_enter(&task->pass->run->gate, number);
    task_set_activity(task, stage);
    task_open(task);
}

void task_counter_failed(riffle_task *task, const Buffer *counters) {
    pthread_mutex_lock(&task->pass->run->board.lock);
    if (counters->failed)
        error_memory(&task->error);
    pthread_mutex_unlock(&task->pass->run->board.lock);
    error_set(&task->error, "no room for another counter: the limit is %d", MOST_COUNTERS);
}

void task_publish(riffle_task *task) {
    riffle_run *run = task->pass->run;
    JobView *view = task->pass->view;
    StageView *stage = &view->stages[task->is_map ? RIFFLE_MAP : RIFFLE_REDUCE];
    stage->records_in += task->counters[MAP_INPUT_RECORDS];
    stage->records_out += task->counters[task->is_map ? MAP_OUTPUT_RECORDS : REDUCE_OUTPUT_RECORDS];
    for (size_t i = 0; i < COUNTERS; i++) {
        if (task->counters[i])
            view->counters[i] += task->counters[i];
        task->counters[i] = 0;
    }
    if (!board_add_counters(&run->board, view, &task->own_counters))
        task_counter_failed(task, &view->own_counters);
    task_set_activity(task, RIFFLE_STAGES);
}

void task_end(riffle_task *task) {
    riffle_run *run = task->pass->run;
    task->pass->view->stages[task->is_map ? RIFFLE_MAP : RIFFLE_REDUCE].tasks++;
    task_publish(task);
    if (!task_is_well(task))
        run_fail(run, task->number, &task->error, task->is_map ? task->number + 1 : 0);
    gate_leave(&run->gate);
}

void task_trace(riffle_task *task, riffle_event event) {
    const Pass *pass = task->pass;
    const riffle_options *options = &pass->run->options;
    event.job = pass->index;
    event.round = pass->round;
    event.task = task->number;
    event.worker = (int)task->worker;
    if (!task->is_map)
        event.partition = task->partition;
    else if (event.kind != RIFFLE_SENT)
        event.partition = task->to_shuffle ? -1 : 0;
    if (!options->trace(options->trace_context, &event))
        pass->run->tracing = false;
}

Buffer *task_buffer(riffle_task *task, Buffer *list, size_t index) {
    while (ARRAY_COUNT(Buffer, *list) <= index) {
        if (!buffer_add(list, &(Buffer){0}, sizeof(Buffer))) {
            error_memory(&task->error);
            return NULL;
        }
    }
    Buffer *buffer = &ARRAY_OF(Buffer, *list)[index];
    buffer->size = 0;
    return buffer;
}

static void free_buffers(Buffer *list) {
    for (size_t i = 0; i < ARRAY_COUNT(Buffer, *list); i++)
        riffle_buffer_free(&ARRAY_OF(Buffer, *list)[i]);
    riffle_buffer_free(list);
}

static void free_mapper(Mapper *mapper) {
    reader_free_claim(&mapper->claim);
    riffle_buffer_free(&mapper->handed);
    riffle_buffer_free(&mapper->spans);
    riffle_buffer_free(&mapper->cells);
    riffle_buffer_free(&mapper->offered);
    free_buffers(&mapper->cell_texts);
    riffle_buffer_free(&mapper->gathered);
    riffle_buffer_free(&mapper->staged);
    riffle_buffer_free(&mapper->staged_pairs);
    combiner_clear(&mapper->combiner);
    merger_free(&mapper->merger);
    free(mapper->partition_records);
    chunk_free(&mapper->rejects);
}

void task_free(riffle_task *task) {
    if (task->local && task->pass->job->close_local)
        task->pass->job->close_local(task->local);
    current_task = NULL;
    free_mapper(&task->mapper);
    loader_free(&task->loader);
    sorted_free(task->cursor.sorted);
    chunk_free(&task->chunk);
    key_coder_free(task->coder);
    free_buffers(&task->field_texts);
    free_buffers(&task->lent);
    Buffer *buffers[] = {&task->cursor.group_copy, &task->own_counters, &task->key,
                         &task->scratch,           &task->cell,         &task->shown,
                         &task->delivery};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        riffle_buffer_free(buffers[i]);
}
