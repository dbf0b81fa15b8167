/* The start and end of every task, whatever its stage. */
#ifndef RUN_TASK_H
#define RUN_TASK_H

#include "run/pass.h"

/* Readies a worker on its own thread, the first time; riffle_current_task is then this one. */
bool task_open(riffle_task *task);
void task_begin(riffle_task *task, size_t number, riffle_stage stage);
void task_counter_failed(riffle_task *task, const Buffer *counters); /* says why */
void task_publish(riffle_task *task);                                /* its counters so far */
/* Publishes, and fails the run if the task failed. */
void task_end(riffle_task *task);
void task_set_activity(const riffle_task *task, riffle_stage stage);
void task_trace(riffle_task *task, riffle_event event);
void task_free(riffle_task *task);

/* Whether the task is well. If it is not, `error` becomes the task's. */
static inline bool task_check(const riffle_task *task, Error *error) {
    if (!task_is_well(task))
        *error = task->error;
    return task_is_well(task);
}

/* The `index`th of a growing list of buffers, emptied; or NULL, and the task fails. */
Buffer *task_buffer(riffle_task *task, Buffer *list, size_t index);

/* A buffer's bytes for a callback. After a failure they can still be read as a number. */
static inline Bytes task_bytes(riffle_task *task, const Buffer *buffer) {
    static const char nothing[PADDING];
    if (LIKELY(buffer && buffer->data && !buffer->failed))
        return (Bytes){buffer->data, buffer->size};
    if (buffer && buffer->failed)
        error_memory(&task->error);
    return (Bytes){nothing, 0};
}

#endif
