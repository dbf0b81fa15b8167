#include "base/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/bytes.h"

#define CGROUPS "/sys/fs/cgroup"

typedef struct {
    char text[4096];
} SmallFile;

static SmallFile read_small(const char *folder, const char *name) {
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    SmallFile file;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, file.text, sizeof file.text - 1);
    file.text[size < 0 ? 0 : size] = '\0';
    if (fd >= 0)
        close(fd);
    return file;
}

/* The number after `label` in a file, or `otherwise` if there is none, as for "max". */
static size_t read_number(const char *folder, const char *name, const char *label,
                          size_t otherwise) {
    SmallFile file = read_small(folder, name);
    const char *at = strstr(file.text, label);
    char *end = NULL;
    size_t number = at ? strtoull(at + strlen(label), &end, 10) : 0;
    return at && end > at + strlen(label) ? number : otherwise;
}

/* The tightest `limit` of this process's cgroup and those above it. */
static size_t tightest(size_t (*limit)(const char *folder)) {
    SmallFile groups = read_small("/proc/self", "cgroup");
    const char *own = strstr(groups.text, "0::");
    own = own ? own + strlen("0::") : "";
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, CGROUPS "%.*s", (int)strcspn(own, "\n"), own);
    size_t least = limit(folder);
    for (char *slash; (slash = strrchr(folder + strlen(CGROUPS), '/'));) {
        *slash = '\0';
        least = min_size(least, limit(folder));
    }
    return least;
}

static size_t cpu_quota(const char *folder) {
    size_t quota = read_number(folder, "cpu.max", "", 0);
    size_t period = quota ? read_number(folder, "cpu.max", " ", 0) : 0;
    return period ? (quota + period - 1) / period : SIZE_MAX;
}

size_t machine_cpus(void) {
    cpu_set_t set;
    size_t cpus = sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
    return min_size(cpus, tightest(cpu_quota));
}

/* Cached files count as used, but the kernel gives them up when asked. */
static size_t memory_room(const char *folder) {
    size_t limit = read_number(folder, "memory.max", "", SIZE_MAX);
    if (limit == SIZE_MAX)
        return limit;
    size_t used = read_number(folder, "memory.current", "", 0);
    size_t cached = read_number(folder, "memory.stat", "\ninactive_file ", 0) +
                    read_number(folder, "memory.stat", "\nactive_file ", 0);
    return limit - min_size(limit, used - min_size(used, cached));
}

/* Libraries, stacks and malloc's arenas take address space too, so count on half of it. */
static size_t address_room(int resource) {
    struct rlimit limit;
    return getrlimit((unsigned)resource, &limit) == 0 ? limit.rlim_cur / 2 : SIZE_MAX;
}

size_t machine_free_memory(void) {
    size_t room = read_number("/proc", "meminfo", "MemAvailable:", SIZE_MAX >> 10) << 10;
    room = min_size(room, tightest(memory_room));
    room = min_size(room, read_number(CGROUPS "/memory", "memory.limit_in_bytes", "", SIZE_MAX));
    return min_size(room, min_size(address_room(RLIMIT_AS), address_room(RLIMIT_DATA)));
}

int64_t machine_clock(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * SECOND_NS + time.tv_nsec;
}
