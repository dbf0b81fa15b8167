/* Only one thread at a time can write to a file, and the kernel spends most of that time finding
 * room for each 4 KiB. So a large file is lengthened ahead of its writes, a huge page at a time,
 * and cut to size when it ends. This is advice: where it is refused, the writes find their own room
 * and report their own errors. */
#ifndef OUTPUT_ROOM_H
#define OUTPUT_ROOM_H

#include "base/bytes.h"

typedef struct {
    uint64_t end;       /* the file is no longer than this, or than what was written to it */
    int64_t overrun_ns; /* what the last few steps took beyond their worth */
    bool given_up;
} Room;

/* Call before the file grows to `size`. It must be a new one of the run's own, open for reading. */
void room_make(Room *room, int fd, uint64_t size);
/* Gives back what was not used. On failure, errno says why. */
bool room_trim(Room *room, int fd, uint64_t size);

#endif
