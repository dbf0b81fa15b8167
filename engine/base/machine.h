/* The clock, and what this process may use within the limits of its cgroup. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

#include <stddef.h>
#include <stdint.h>

#define SECOND_NS INT64_C(1000000000)

int64_t machine_clock(void); /* in nanoseconds; it never goes back */
size_t machine_cpus(void);
size_t machine_free_memory(void);

#endif
