/* An output file that appears whole or not at all. It is written under a hidden name beside its
 * own, and renamed by target_commit. Standard output, devices and FIFOs are written in place. */
#ifndef OUTPUT_TARGET_H
#define OUTPUT_TARGET_H

#include <limits.h>

#include "base/message.h"

typedef struct {
    char text[PATH_MAX];
} Path;

typedef struct {
    const char *name; /* as the user gave it; NULL until opened */
    int fd;
    bool borrowed; /* the fd is not ours to close */
    bool replaces;
    Path path, temporary; /* the latter is empty when writing in place */
} Target;

bool target_open(Target *target, const char *path, Error *error); /* NULL: standard output */
/* -1 if it is written in place: only a file that the run made may be read back or resized. */
int target_own_fd(const Target *target);
bool target_write(Target *target, Bytes bytes, Error *error);
/* All that can fail for want of space, so that several targets can then be committed together. */
bool target_finish(Target *target, Error *error);
bool target_commit(Target *target, Error *error);
void target_close(Target *target); /* removes what was not committed */

/* Follows symbolic links to where the last one points, whether or not anything is there. */
bool path_resolve(const char *name, Path *path, Error *error);
/* An unguessable hidden name in the same directory. */
bool path_hide(const Path *path, Path *hidden, Error *error);

#endif
