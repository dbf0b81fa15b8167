/* A mapper's pairs on their way to the shuffle. riffle_emit stages them as frames, by way of the
 * combiner if there is one, and they are sent a run at a time. */
#ifndef RUN_EMIT_H
#define RUN_EMIT_H

#include "run/pass.h"

/* Adds a batch to the worker's next run, which emit_store ends. */
void emit_batch(riffle_task *task, const Batch *batch);
void emit_store(riffle_task *task, const char *records);
/* Stages a pair that leaves a combiner. Its key is padded. */
void emit_folded(riffle_task *task, Bytes key, Bytes value);
/* Sends what is staged, and with `all` what the combiner holds too. */
void emit_flush(riffle_task *task, bool all);
/* The frames that have not been sent yet, which last until the next emit. */
Batch emit_take_staged(riffle_task *task);

#endif
