#include "run/emit.h"

#include "run/loader.h"
#include "run/results.h"
#include "run/task.h"

static void trace_sent(riffle_task *task, const Batch *batch) {
    const Pass *pass = task->pass;
    for (size_t i = 0; i < batch->count && task_is_traced(task); i++) {
        Bytes key = batch_key(batch, i);
        int partition = pass->lead                     ? partition_in_lead(key.data)
                        : pass->partitioner.count == 1 ? 0
                                                       : -1;
        task_trace(task, (riffle_event){.kind = RIFFLE_SENT,
                                        .partition = partition,
                                        .key = without_lead(pass, key),
                                        .value = batch_value(pass, batch, i)});
    }
}

void emit_batch(riffle_task *task, const Batch *batch) {
    Pass *pass = task->pass;
    uint64_t *records = task->mapper.partition_records;
    for (size_t i = 0; pass->lead && i < batch->count; i++)
        records[partition_in_lead(batch_key(batch, i).data)]++;
    records[pass->partitioner.count] += batch->count;
    trace_sent(task, batch);
    shuffle_add(&pass->shuffle, task->worker, batch, &task->error);
}

/* Until ranges are cut, a range's records are those of the buckets that the sample gave it. */
static void publish_partitions(riffle_task *task) {
    const Pass *pass = task->pass;
    int count = pass->partitioner.count;
    uint64_t *records = task->mapper.partition_records;
    const Scatter *scatter = &pass->shuffle.shufflers[task->worker].scatter;
    const uint32_t *estimates = ARRAY_OF(const uint32_t, pass->estimates);
    if (count == 1)
        records[0] = records[count];
    for (size_t i = 0, before = 0; estimates && i < (size_t)count; before += records[i++])
        records[i] = (i + 1 < (size_t)count ? scatter_records_before(scatter, estimates[i])
                                            : records[count]) -
                     before;
    for (int i = 0; i < count; i++)
        if (records[i])
            pass->view->partitions[i].records += records[i];
    pass->view->stages[RIFFLE_SHUFFLE].records_in += records[count];
    pass->view->stages[RIFFLE_SHUFFLE].tasks++;
    memset(records, 0, ((size_t)count + 1) * sizeof *records);
}

void emit_store(riffle_task *task, const char *records) {
    Pass *pass = task->pass;
    if (!task_is_well(task) || !task->mapper.partition_records[pass->partitioner.count])
        return;
    task_set_activity(task, RIFFLE_SHUFFLE);
    if (shuffle_store(&pass->shuffle, task->worker, task->number, records, &task->error))
        publish_partitions(task);
    task_set_activity(task, RIFFLE_MAP);
}

Batch emit_take_staged(riffle_task *task) {
    Mapper *mapper = &task->mapper;
    Batch batch = {mapper->staged.data, mapper->staged.data, ARRAY_OF(Pair, mapper->staged_pairs),
                   ARRAY_COUNT(Pair, mapper->staged_pairs)};
    mapper->staged.size = mapper->staged_pairs.size = 0;
    return batch;
}

NEVER_INLINE static void send_staged(riffle_task *task) {
    if (task->mapper.probing)
        return;
    Batch batch = emit_take_staged(task);
    if (task_is_well(task) && batch.count)
        emit_batch(task, &batch);
    emit_store(task, batch.records);
}

HOT_LOOP static void stage(riffle_task *task, Bytes key, bool padded, Bytes value) {
    const Pass *pass = task->pass;
    Buffer *frames = &task->mapper.staged;
    size_t key_size = pass->lead + key.size, start = frames->size;
    char *head = buffer_reserve(frames, LONGEST_FRAME_HEAD + key_size + value.size);
    Pair *pair = head ? buffer_extend(&task->mapper.staged_pairs, sizeof *pair) : NULL;
    if (UNLIKELY(!pair)) {
        error_memory(&task->error);
        return;
    }
    char *lead = frame_put_size(frame_put_size(head, key_size), value.size);
    size_t head_size = (size_t)(lead - head), size = head_size + key_size + value.size;
    *pair =
        (Pair){(uint32_t)(start + head_size), (uint32_t)key_size, (uint32_t)start, (uint32_t)size};
    frames->size = start + size;
    copy_bytes(lead + pass->lead, key, padded);
    copy_bytes(lead + key_size, value, false);
    if (pass->lead)
        partitioner_write_lead(&pass->partitioner, task, (Bytes){lead + LEAD_SIZE, key.size}, lead,
                               &task->scratch, &task->error);
    if (UNLIKELY(start + size >= LARGEST_SPLIT))
        send_staged(task);
}

ALWAYS_INLINE void count_emitted(riffle_task *task, size_t records, size_t bytes) {
    task->counters[MAP_OUTPUT_RECORDS] += records;
    task->counters[MAP_OUTPUT_BYTES] += bytes;
}

static void fold(riffle_task *task, const Bytes *keys, const Bytes *values, size_t count) {
    task->counters[COMBINE_INPUT_RECORDS] += count;
    if (count && !combiner_fold_many(&task->mapper.combiner, keys, values, count))
        error_memory(&task->error);
}

static void settle_combiner(riffle_task *task) {
    Queue *queue = &task->mapper.queue;
    size_t count = queue->count;
    count_emitted(task, count, queue->used);
    queue->count = queue->used = queue->limit = 0;
    fold(task, queue->keys, queue->values, count);
}

void emit_folded(riffle_task *task, Bytes key, Bytes value) {
    stage(task, key, true, value);
    task->lent_count = 0;
    task->counters[COMBINE_OUTPUT_RECORDS]++;
}

static void empty_combiner(riffle_task *task) {
    Combiner *combiner = &task->mapper.combiner;
    settle_combiner(task);
    Bytes key, value;
    for (size_t cursor = 0; task_is_well(task) && combiner_next(combiner, &cursor, &key, &value);)
        emit_folded(task, key, value);
    combiner_clear(combiner);
}

static void review_combiner(riffle_task *task) {
    Mapper *mapper = &task->mapper;
    size_t keys = mapper->combiner.count;
    /* Where hardly a key repeats, the table costs more than it saves: rest it for a while. */
    if (keys >= COMBINER_TRIAL && mapper->combiner.folded < keys + keys / 4)
        mapper->uncombined = (size_t)COMBINER_TRIAL * COMBINER_REST;
    if (mapper->uncombined || combiner_memory(&mapper->combiner) > task->pass->combiner_memory)
        empty_combiner(task);
}

NEVER_INLINE static void fold_queue(riffle_task *task) {
    settle_combiner(task);
    review_combiner(task);
}

/* A traced pair is folded at once, so that the event can follow it. */
static void trace_fold(riffle_task *task, Bytes key) {
    settle_combiner(task);
    Bytes held = task->mapper.combiner.last_held;
    if (held.data)
        task_trace(task, (riffle_event){.kind = RIFFLE_COMBINED, .key = key, .value = held});
}

/* A pair that is too large for the queue is folded alone. */
RARELY static void fold_large(riffle_task *task, Bytes key, Bytes value) {
    Buffer padded = {0};
    if (buffer_add(&padded, key.data, key.size) || error_memory(&task->error))
        fold(task, &(Bytes){padded.data, key.size}, &value, 1);
    riffle_buffer_free(&padded);
    review_combiner(task);
}

ALWAYS_INLINE void emit_to_shuffle(riffle_task *task, Bytes key, Bytes value) {
    Mapper *mapper = &task->mapper;
    Queue *queue = &mapper->queue;
    if (!task->pass->combining || UNLIKELY(mapper->uncombined)) {
        count_emitted(task, 1, key.size + value.size);
        mapper->uncombined -= mapper->uncombined > 0;
        stage(task, key, is_padded(task, key), value);
    } else if (UNLIKELY(key.size + value.size > LARGEST_QUEUED)) {
        count_emitted(task, 1, key.size + value.size);
        fold_large(task, key, value);
    } else {
        queue_add(queue, key, is_padded(task, key), value);
        queue->limit = combiner_batch(&mapper->combiner) - 1;
        if (queue->count > queue->limit || queue_is_crowded(queue))
            fold_queue(task);
    }
}

RARELY static void emit_traced(riffle_task *task, Bytes key, Bytes value) {
    task_trace(task, (riffle_event){.kind = RIFFLE_EMITTED, .key = key, .value = value});
    emit_to_shuffle(task, key, value);
    if (task->pass->combining)
        trace_fold(task, key);
}

NEVER_INLINE static void emit_any(riffle_task *task, Bytes key, Bytes value) {
    if (UNLIKELY(key.size + value.size > RIFFLE_MAX_RECORD))
        error_set(&task->error, "an emitted pair is longer than the limit of 256 MiB");
    else if (!task->to_shuffle)
        results_add(task, key, value);
    else if (task_is_traced(task))
        emit_traced(task, key, value);
    else
        emit_to_shuffle(task, key, value);
    task->lent_count = 0;
}

/* Most pairs of a job with a combiner just join the queue. */
void riffle_emit(riffle_task *task, riffle_bytes key, riffle_bytes value) {
    Queue *queue = &task->mapper.queue;
    if (queue->count < queue->limit && queue_is_short(key, value) && is_padded_in_map(task, key)) {
        task->lent_count = 0;
        queue_add(queue, key, true, value);
    } else {
        emit_any(task, key, value);
    }
}

void riffle_emit_many(riffle_task *task, const riffle_bytes *keys, const riffle_bytes *values,
                      size_t count) {
    bool folds = task->to_shuffle && task->pass->combining && !task_is_traced(task);
    for (size_t size; count; count -= size, keys += size, values += size) {
        size = min_size(count, combiner_batch(&task->mapper.combiner));
        size_t bytes = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < size; i++)
            bytes += keys[i].size + values[i].size;
        if (!folds || task->mapper.uncombined || bytes > RIFFLE_MAX_RECORD) {
            for (size_t i = 0; i < size; i++)
                riffle_emit(task, keys[i], values[i]);
            continue;
        }
        count_emitted(task, size, bytes);
        fold(task, keys, values, size);
        review_combiner(task);
    }
    task->lent_count = 0;
}

void emit_flush(riffle_task *task, bool all) {
    fold_queue(task);
    if (all)
        empty_combiner(task);
    send_staged(task);
}
