#include "jobs/stream_child.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/machine.h"
#include "base/tuning.h"
#include "input/rows.h"
#include "jobs/stream_process.h"
#include "jobs/stream_protocol.h"

enum {
    LAST_LINES = 6, /* of standard error, shown with a failure */
    LONGEST_SHOWN_LINE = 200,
    LONGEST_LOG_LINE = 64 << 10,
    LONGEST_WAIT_NS = 50 * 1000 * 1000, /* between looks at whether the task is still wanted */
    SHORTEST_WAIT_NS = 50 * 1000,
    GRACE_SECONDS = 2, /* for what a child started to finish writing, once the child has exited */
};

typedef struct {
    riffle_task *task;
    const ChildWork *work;
    Process process;
    Bytes input;
    size_t moved;         /* through the pipes, either way */
    Buffer output[PIPES]; /* read, and not yet a whole line */
    RowScanner log;
    char last_lines[LAST_LINES][LONGEST_SHOWN_LINE];
    size_t logged;
    bool unwanted;     /* taking its output has failed the task */
    const char *fault; /* in running it, as against a failure of its own */
    int fault_number;
} Child;

static bool set_fault(Child *child, const char *fault, int number) {
    child->fault = fault;
    child->fault_number = number;
    return false;
}

static void take_log_line(Child *child, Bytes line) {
    Report report = protocol_report(line);
    if (report.kind == REPORT_COUNTER) {
        char name[sizeof(riffle_counter)];
        snprintf(name, sizeof name, "%.*s: %.*s", (int)report.group.size, report.group.data,
                 (int)report.name.size, report.name.data);
        riffle_count(child->task, name, report.amount);
    } else if (report.kind == REPORT_LOG && line.size) {
        riffle_log(child->task, line);
        escape_into(child->last_lines[child->logged++ % LAST_LINES], LONGEST_SHOWN_LINE, line);
    }
}

static void take_log(Child *child, Bytes lines) {
    RowScanner *log = &child->log;
    rows_start(log, PROTOCOL_LINES, lines);
    while (rows_next(log))
        for (size_t i = 0; i < log->count; i++)
            take_log_line(child, row_without_end(PROTOCOL_LINES, rows_bytes(log, log->rows[i])));
}

static void pass_lines(Child *child, int pipe, size_t size) {
    Buffer *held = &child->output[pipe];
    if (pipe == PIPE_OUT)
        child->unwanted |= !child->work->take(child->work->context, (Bytes){held->data, size});
    else
        take_log(child, (Bytes){held->data, size});
    held->size -= size;
    memmove(held->data, held->data + size, held->size);
}

static void end_last_line(Child *child, int pipe) {
    Buffer *held = &child->output[pipe];
    if (held->size && buffer_add_byte(held, '\n'))
        pass_lines(child, pipe, held->size);
}

static bool drain(Child *child, int pipe) {
    Buffer *held = &child->output[pipe];
    char *room = buffer_reserve(held, CHILD_CHUNK);
    ssize_t count = room ? read(child->process.pipes[pipe], room, CHILD_CHUNK) : -1;
    if (count < 0)
        return (room && (errno == EAGAIN || errno == EINTR)) ||
               set_fault(child, "cannot be read from", room ? errno : ENOMEM);
    size_t searched = held->size;
    held->size += (size_t)count;
    child->moved += (size_t)count;
    size_t whole = protocol_whole_lines(buffer_bytes(held), searched);
    if (whole)
        pass_lines(child, pipe, whole);
    if (count == 0)
        process_close_pipe(&child->process, pipe);
    if (count == 0 || (pipe == PIPE_ERR && held->size > LONGEST_LOG_LINE))
        end_last_line(child, pipe);
    if (held->failed || rows_failed(&child->log))
        return set_fault(child, "cannot be read from", ENOMEM);
    return held->size <= RIFFLE_MAX_RECORD ||
           set_fault(child, "wrote a line that is past the limit of 256 MiB", 0);
}

static bool feed(Child *child) {
    const ChildWork *work = child->work;
    if (child->input.size == 0 && work->more_input)
        child->input = work->more_input(work->context);
    if (child->input.size == 0) {
        process_close_pipe(&child->process, PIPE_IN);
        return true;
    }
    ssize_t count = write(child->process.pipes[PIPE_IN], child->input.data, child->input.size);
    if (count < 0)
        return errno == EAGAIN || errno == EINTR || set_fault(child, "cannot be written to", errno);
    child->input = bytes_after(child->input, (size_t)count);
    child->moved += (size_t)count;
    return true;
}

/* Waits until a pipe is ready or the time is up, and serves those that are. */
static bool serve_pipes(Child *child, long wait_ns) {
    const int *pipes = child->process.pipes;
    struct pollfd polled[PIPES] = {{.fd = pipes[PIPE_IN], .events = POLLOUT},
                                   {.fd = pipes[PIPE_OUT], .events = POLLIN},
                                   {.fd = pipes[PIPE_ERR], .events = POLLIN}};
    if (ppoll(polled, PIPES, &(struct timespec){.tv_nsec = wait_ns}, NULL) < 0)
        return errno == EINTR || set_fault(child, "cannot be waited for", errno);
    return (!polled[PIPE_IN].revents || feed(child)) &&
           (!polled[PIPE_OUT].revents || drain(child, PIPE_OUT)) &&
           (!polled[PIPE_ERR].revents || drain(child, PIPE_ERR)) && !child->unwanted;
}

static bool has_open_output(const Child *child) {
    return child->process.pipes[PIPE_OUT] >= 0 || child->process.pipes[PIPE_ERR] >= 0;
}

/* No pipe tells of an exit, which mostly follows at once on the end of the output. */
static bool serve_until_exit(Child *child) {
    long wait_ns = SHORTEST_WAIT_NS;
    while (!process_has_exited(&child->process)) {
        size_t before = child->moved;
        bool open = has_open_output(child);
        if (riffle_stopping(child->task) || !serve_pipes(child, open ? LONGEST_WAIT_NS : wait_ns))
            return false;
        if (!open && wait_ns < LONGEST_WAIT_NS)
            wait_ns *= 2;
        if (before > CHILD_CHUNK && child->moved > before && child->moved - before < CHILD_TRICKLE)
            nanosleep(&(struct timespec){.tv_nsec = CHILD_NAP_NS}, NULL);
    }
    return true;
}

/* Something that the child left running may hold the pipes open. The child's own output is in
 * them already, and enough rounds to empty a pipe are served however long they take. */
static bool serve_after_exit(Child *child) {
    process_close_pipe(&child->process, PIPE_IN);
    int64_t deadline = machine_clock() + GRACE_SECONDS * SECOND_NS;
    for (int round = 0; has_open_output(child); round++) {
        if (round > PIPE_CAPACITY / CHILD_CHUNK && machine_clock() >= deadline) {
            riffle_log(child->task, riffle_format(child->task, "ended what the %s left running",
                                                  child->work->command->role));
            end_last_line(child, PIPE_OUT);
            break;
        }
        if (riffle_stopping(child->task) || !serve_pipes(child, LONGEST_WAIT_NS))
            return false;
    }
    return true;
}

static void describe_task(const Child *child, Buffer *out) {
    riffle_task_info info = riffle_info(child->task);
    Bytes split = child->work->split;
    if (!info.is_map) {
        riffle_printf(out, "reduce task %d", info.partition);
        return;
    }
    uint64_t last = split.size ? riffle_line(child->task, split.data + split.size - 1) : 0;
    riffle_printf(out, "map task %zu, lines %" PRIu64 " to %" PRIu64 " of %s", info.number,
                  info.first_line, last, show(info.file ? info.file : "the input").text);
}

static void report_failure(const Child *child, int status) {
    const Command *command = child->work->command;
    char room[128];
    Buffer text = {0};
    describe_task(child, &text);
    riffle_printf(&text, ": the %s %s ", command->role,
                  riffle_quote(riffle_string(command->text)).text);
    if (child->fault)
        riffle_printf(&text, child->fault_number ? "%s: %s" : "%s", child->fault,
                      strerror_r(child->fault_number, room, sizeof room));
    else if (WIFSIGNALED(status))
        riffle_printf(&text, "was ended by signal %d (%s)", WTERMSIG(status),
                      strsignal(WTERMSIG(status)));
    else
        riffle_printf(&text, "exited with status %d", WEXITSTATUS(status));
    for (size_t i = child->logged - min_size(child->logged, LAST_LINES); i < child->logged; i++)
        riffle_printf(&text, "\n  | %s", child->last_lines[i % LAST_LINES]);
    riffle_fail(child->task, "%s", text.failed ? "out of memory" : text.data);
    riffle_buffer_free(&text);
}

static bool start(Child *child) {
    const ChildWork *work = child->work;
    Strings environment = {0};
    riffle_append(&environment, buffer_bytes(&work->site->environment));
    site_add_task_variables(riffle_info(child->task), &environment);
    bool started = process_start(&child->process, &work->command->words, &environment,
                                 work->site->directory) ||
                   set_fault(child, "cannot be started", errno);
    riffle_buffer_free(&environment);
    return started;
}

bool child_run(riffle_task *task, const ChildWork *work) {
    Child child = {.task = task, .work = work, .input = work->input};
    bool served = false;
    int status = 0;
    if (start(&child)) {
        served = serve_until_exit(&child) && serve_after_exit(&child);
        status = process_finish(&child.process);
        if (served && status < 0)
            set_fault(&child, "cannot be waited for", errno);
    }
    bool failed = child.fault || (served && status != 0 && work->exit_status_counts);
    if (failed)
        report_failure(&child, status);
    for (int pipe = 0; pipe < PIPES; pipe++)
        riffle_buffer_free(&child.output[pipe]);
    rows_free(&child.log);
    return served && !failed;
}
