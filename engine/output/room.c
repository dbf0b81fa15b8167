#include "output/room.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <linux/mman.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/machine.h"
#include "base/pages.h"
#include "base/tuning.h"

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25 /* from Linux 6.1, which may be newer than the headers */
#endif

/* A file on a tmpfs is memory. MADV_COLLAPSE puts a stretch of it on one huge page, if it has a
 * small page already and is mapped at a multiple of the huge page's size. */
static bool add_huge_page(int fd, off_t offset) {
    if (fallocate(fd, 0, offset + HUGE_PAGE - 1, 1) != 0)
        return false;
    size_t span = 2 * (size_t)HUGE_PAGE;
    char *around = mmap(NULL, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (around == MAP_FAILED)
        return false;
    char *page = around + -(uintptr_t)around % HUGE_PAGE;
    bool added = mmap(page, HUGE_PAGE, PROT_READ, MAP_SHARED | MAP_FIXED, fd, offset) == page &&
                 madvise(page, HUGE_PAGE, MADV_COLLAPSE) == 0;
    munmap(around, span);
    return added;
}

/* Other file systems are left alone: Btrfs, for one, does not compress what it has reserved. */
static bool add_room(int fd, off_t offset) {
    struct statfs system;
    if (fstatfs(fd, &system) != 0)
        return false;
    if (system.f_type == TMPFS_MAGIC)
        return add_huge_page(fd, offset);
    return system.f_type == EXT4_SUPER_MAGIC && fallocate(fd, 0, offset, HUGE_PAGE) == 0;
}

/* A huge page can cost more than it saves: the kernel may have to compact memory for it, or a
 * virtual machine to fetch it from its host. */
static bool pays(Room *room, int64_t spent_ns) {
    room->overrun_ns = room->overrun_ns / 2 + spent_ns - ROOM_WORTH_NS;
    return room->overrun_ns < ROOM_OVERRUN_NS;
}

void room_make(Room *room, int fd, uint64_t size) {
    while (size >= ROOM_AHEAD_FROM && room->end < size && !room->given_up) {
        int64_t start = machine_clock();
        bool added = add_room(fd, (off_t)room->end);
        room->end += HUGE_PAGE;
        room->given_up = !added || !pays(room, machine_clock() - start);
        if (!added) /* what it did get may be the last space that the writes need */
            room_trim(room, fd, size);
    }
}

bool room_trim(Room *room, int fd, uint64_t size) {
    if (room->end > size && ftruncate(fd, (off_t)size) != 0)
        return false;
    room->end = 0;
    return true;
}
