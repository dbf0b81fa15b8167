#include "run/gate.h"

#include "base/machine.h"

enum { RUNNING = -1 };

int64_t gate_clock(const Gate *gate) {
    int64_t reading = gate->reading;
    return reading == RUNNING ? machine_clock() - gate->origin : reading;
}

/* Every change ends here: it starts or stops the clock, and lets waiting workers look again. */
static void leave_monitor(Gate *gate, bool wake) {
    bool runs = !gate->ended && (!gate->paused || gate->active > 0);
    if (runs && gate->reading != RUNNING) {
        gate->origin = machine_clock() - gate->reading;
        gate->reading = RUNNING;
    } else if (!runs) {
        gate->reading = gate_clock(gate);
    }
    if (wake)
        monitor_wake(gate->monitor);
    monitor_leave(gate->monitor);
}

void gate_open(Gate *gate, Monitor *monitor, bool paused) {
    gate->monitor = monitor;
    gate_pause(gate, paused);
}

void gate_begin_stage(Gate *gate) {
    monitor_enter(gate->monitor);
    gate->entered = 0;
    gate->through_stage = false;
    leave_monitor(gate, false);
}

/* Steps go to tasks in order, since a later one may have to wait for an earlier. */
void gate_enter(Gate *gate, size_t task) {
    monitor_enter(gate->monitor);
    while (gate->paused && !gate->through_stage && gate->monitor->stop_from == SIZE_MAX) {
        if (gate->steps && task <= gate->entered) {
            gate->steps--;
            break;
        }
        monitor_wait(gate->monitor);
    }
    gate->entered++;
    gate->active++;
    leave_monitor(gate, gate->paused);
}

void gate_leave(Gate *gate) {
    monitor_enter(gate->monitor);
    gate->active--;
    leave_monitor(gate, false);
}

void gate_pause(Gate *gate, bool paused) {
    monitor_enter(gate->monitor);
    gate->paused = paused;
    gate->steps = 0;
    gate->through_stage = false;
    leave_monitor(gate, true);
}

void gate_allow(Gate *gate, bool whole_stage) {
    monitor_enter(gate->monitor);
    gate->through_stage |= whole_stage;
    gate->steps += !whole_stage;
    leave_monitor(gate, true);
}

void gate_hold(Gate *gate, const atomic_bool *cancelled) {
    gate_pause(gate, true);
    monitor_enter(gate->monitor);
    while (gate->paused && !*cancelled)
        monitor_wait(gate->monitor);
    leave_monitor(gate, false);
}

void gate_close(Gate *gate) {
    monitor_enter(gate->monitor);
    gate->ended = true;
    leave_monitor(gate, false);
}
