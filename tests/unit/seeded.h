/* Random numbers that are the same in every run. */
#ifndef TESTS_SEEDED_H
#define TESTS_SEEDED_H

#include <stdlib.h>

static inline size_t below(size_t limit) {
    static unsigned seed = 1;
    return (size_t)rand_r(&seed) % limit;
}

#endif
