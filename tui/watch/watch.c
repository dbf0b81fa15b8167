/* Keeps a watch up to date, and steers its run. */
#include "watch/watch.h"

#include <math.h>
#include <poll.h>
#include <time.h>

enum { FRAME_MS = 60, MOST_STEPS_A_FRAME = 10000 };
static const double SETTLING_SECONDS = 0.5; /* for a paused engine to take up a step */
static const double DEFAULT_PACE = 1;

double watch_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void set_paused(Watch *watch, bool paused) {
    watch->paused = paused;
    watch->stirred_at = watch_clock();
    riffle_pause(watch->run, paused);
}

/* In a story of one record, that is the item which was asked for. */
static void follow_sieved(Watch *watch) {
    Story *story = watch->story;
    bool backward = sieve_is_backward(watch->sieve);
    Span asked = backward ? story->acts[story->act_count - 1].columns[OUTPUT]
                          : story->acts[0].columns[INPUT];
    if (span_size(asked))
        story_follow(story, asked.first);
    watch->step = story->step_count - 1;
}

static void build_story(Watch *watch) {
    watch->story = story_build(watch->trace, watch->run, watch->sieve);
    if (!watch->story)
        watch->trace->overflowed = true;
    else if (watch->sieve)
        follow_sieved(watch);
}

Story *watch_story(Watch *watch) {
    if (!watch->story && watch_succeeded(watch))
        build_story(watch);
    return watch->story;
}

bool watch_is_small(const Watch *watch) {
    bool small = watch_succeeded(watch);
    for (size_t job = 0; job < watch->progress.job_count; job++)
        small &=
            riffle_get_job(watch->run, job).stages[RIFFLE_MAP].records_out <= TRACE_MOST_OUTPUTS;
    return small;
}

static bool start_next_pass(Watch *watch) {

    if (watch->error.status != RIFFLE_OK || !sieve_next_pass(watch->sieve, watch->run))
        return false;
    riffle_run *next = riffle_start(watch->job, watch->options, &watch->error);
    if (next) {
        riffle_free(watch->run);
        timeline_free(&watch->timeline);
        watch->run = next;
    }
    return next;
}

static void notice_end(Watch *watch) {
    if (poll(&(struct pollfd){.fd = riffle_done_fd(watch->run), .events = POLLIN}, 1, 0) != 1)
        return;
    if (riffle_wait(watch->run, &watch->error))
        watch->error.status = RIFFLE_OK;
    watch->ended = !watch->sieve || !start_next_pass(watch);
}

/* The engine pauses itself before the commit, and the trace pauses it on overflowing. */
static void notice_recorded(Watch *watch) {
    if (!watch->ended && !riffle_get_progress(watch->run).paused)
        return;
    watch->ahead = false;
    watch->paused = true;
    watch->stirred_at = watch_clock();
    if (!watch->ended || watch_succeeded(watch))
        build_story(watch);
    watch->held = watch->story;
}

static void play(Watch *watch) {
    double now = watch_clock();
    for (int steps = 0; watch->playing && watch->next_step_at <= now && steps < MOST_STEPS_A_FRAME;
         steps++) {
        watch_step(watch, false);
        watch->next_step_at += 1 / watch->pace;
    }
    watch->next_step_at = fmax(watch->next_step_at, now);
}

static void take_snapshots(Watch *watch) {
    const Story *rewound = watch->held && !watch->peeking ? watch->story : NULL;
    watch->progress = riffle_get_progress(watch->run);
    size_t last = watch->progress.job_count - 1;
    if (rewound)
        watch->progress.current_job = rewound->acts[rewound->steps[watch->step].act].number;
    size_t shown = watch->chosen_job >= 0 ? (size_t)watch->chosen_job : watch->progress.current_job;
    snapshot_take(&watch->shown, watch->run, shown < last ? shown : last, rewound, watch->step);
    snapshot_take(&watch->result, watch->run, last, rewound, watch->step);
    timeline_update(&watch->timeline, watch->run);
}

void watch_update(Watch *watch) {
    if (!watch->ended)
        notice_end(watch);
    if (watch->ahead)
        notice_recorded(watch);
    else if (watch->playing)
        play(watch);
    if (watch->ended && !watch->story)
        watch->playing = false;
    /* A run that is no longer held still stops before its commit. */
    if (!watch->ended && !watch->paused && !watch->ahead && riffle_get_progress(watch->run).paused)
        riffle_pause(watch->run, false);
    take_snapshots(watch);
}

int watch_timeout(const Watch *watch) {
    double now = watch_clock();
    bool settled = now - watch->stirred_at > SETTLING_SECONDS && timeline_is_idle(&watch->timeline);
    if (!watch->ended && !(watch->paused && (watch->story || settled)))
        return FRAME_MS;
    return watch->playing ? (int)fmin(fmax(ceil((watch->next_step_at - now) * 1000), 0), 1e6) : -1;
}

int watch_fd(const Watch *watch) {
    return watch->ended ? -1 : riffle_done_fd(watch->run);
}

void watch_finish(Watch *watch) {
    while (!watch->ended && !watch->paused) {
        poll(&(struct pollfd){.fd = watch_fd(watch), .events = POLLIN}, 1,
             watch->ahead ? 1 : FRAME_MS);
        watch_update(watch);
    }
}

void watch_run_ahead(Watch *watch) {
    watch->trace->pause_after = watch->run;
    watch->ahead = true;
    set_paused(watch, false);
}

void watch_go_to(Watch *watch, int step) {
    int last = watch->story->step_count - 1;
    watch->step = clamp_int(step, 0, last);
    if (watch->step < last)
        return;
    watch->playing = false;
    if (watch->held)
        set_paused(watch, watch->held = false);
}

void watch_step(Watch *watch, bool to_next_stage) {
    if (watch->story) {
        watch_go_to(watch, (to_next_stage ? story_next_stage : story_next_step)(watch->story,
                                                                                watch->step, 1));
    } else if (watch->held && !watch->ahead) {
        watch->step = 1;
        watch_run_ahead(watch);
    } else if (!watch->ended && !watch->held) {
        if (!watch->paused)
            set_paused(watch, true);
        watch->stirred_at = watch_clock();
        (to_next_stage ? riffle_step_stage : riffle_step)(watch->run);
    }
}

void watch_toggle_play(Watch *watch) {
    watch->playing = !watch->playing;
    watch->next_step_at = watch_clock();
    if (watch->pace <= 0)
        watch->pace = DEFAULT_PACE;
    if (watch->story && watch->step == watch->story->step_count - 1)
        watch->step = 0;
}

void watch_toggle_pause(Watch *watch) {
    if (watch->pace > 0 && (watch->held || (watch->paused && !watch->ended))) {
        watch_toggle_play(watch);
    } else if (watch->held && watch->story) {
        watch_go_to(watch, watch->story->step_count);
    } else if (!watch->ended) {
        set_paused(watch, !watch->paused && !watch->ahead);
        watch->held = watch->ahead = false;
    }
}
