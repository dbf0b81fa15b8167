#include "run/tally.h"

#include "run/loader.h"

void tally_progress(riffle_task *task, uint64_t rank) {
    JobView *view = task->pass->view;
    uint64_t records = rank - task->cursor.reported_rank;
    task->cursor.reported_rank = rank;
    task->counters[REDUCE_INPUT_RECORDS] += records;
    view->partitions[task->partition].records_done += records;
    view->stages[RIFFLE_REDUCE].records_in += records;
    view->stages[RIFFLE_REDUCE].done += records;
}

/* Offers each key that occurs more than once, and more often than the coolest on the board. */
static void find_hot_keys(riffle_task *task, const Unit *unit) {
    const Cursor *cursor = &task->cursor;
    Pass *pass = task->pass;
    const bool *repeats = cursor->sorted->sorter.repeats;
    for (size_t start = cursor->at.index, end; start < cursor->limit; start = end) {
        const bool *first_repeat = memchr(repeats + start + 1, true, cursor->limit - start - 1);
        if (!unit->uniform && !first_repeat)
            return;
        start = unit->uniform ? start : (size_t)(first_repeat - repeats) - 1;
        /* No key that starts before the last new one within this reach can be hot enough. */
        size_t reach = min_size(pass->view->coolest_hot_key, cursor->limit - start - 1);
        const bool *later = unit->uniform ? NULL : memrchr(repeats + start + 1, false, reach);
        if (later) {
            end = (size_t)(later - repeats);
            continue;
        }
        end = (size_t)((const bool *)rawmemchr(repeats + start + 1, false) - repeats);
        uint64_t count = unit->uniform ? unit->records : end - start;
        if (count > pass->view->coolest_hot_key)
            board_offer_hot_key(&pass->run->board, pass->view,
                                sorted_key(pass, cursor->sorted, start), count, &task->scratch);
    }
}

void tally_unit(riffle_task *task) {
    const Cursor *cursor = &task->cursor;
    const Pass *pass = task->pass;
    const Unit *unit = shuffle_unit(&pass->shuffle, cursor->at.unit);
    tally_progress(task, unit->first_rank + cursor->at.index);
    StageView *stage = &pass->view->stages[RIFFLE_SORT];
    size_t records = cursor->limit - cursor->at.index;
    stage->tasks += cursor->at.index == 0;
    stage->records_in += records;
    stage->records_out += records;
    if (atomic_fetch_add(&stage->done, records) + records == stage->total)
        board_end_stage(&pass->run->board, stage);
    /* After a combiner, a key's count says nothing of how often it came. */
    if (pass->run->options.observe && !pass->combining)
        find_hot_keys(task, unit);
}
