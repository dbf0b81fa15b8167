#include "output/target.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fileio.h"
#include "base/tuning.h"

enum { MOST_LINKS = 40 };

static int directory_length(const Path *path) {
    const char *slash = strrchr(path->text, '/');
    return slash ? (int)(slash - path->text) + 1 : 0;
}

static bool fits(int length) {
    errno = ENAMETOOLONG;
    return length < PATH_MAX;
}

static void drop_final_slashes(Path *path) {
    for (size_t end = strlen(path->text); end > 1 && path->text[end - 1] == '/';)
        path->text[--end] = '\0';
}

bool path_resolve(const char *name, Path *path, Error *error) {
    bool whole = fits(snprintf(path->text, PATH_MAX, "%s", name));
    for (int links = 0; whole && links < MOST_LINKS; links++) {
        drop_final_slashes(path);
        Path link = {0};
        if (readlink(path->text, link.text, PATH_MAX - 1) < 0)
            return true;
        int kept = link.text[0] == '/' ? 0 : directory_length(path);
        whole = fits(kept + snprintf(path->text + kept, PATH_MAX - (size_t)kept, "%s", link.text));
    }
    errno = whole ? ELOOP : ENAMETOOLONG;
    return error_system(error, "write", name);
}

bool path_hide(const Path *path, Path *hidden, Error *error) {
    uint64_t random;
    Path name;
    if (getrandom(&random, sizeof random, 0) != sizeof random ||
        !fits(snprintf(name.text, PATH_MAX, "%.*s.riffle-unfinished-%016" PRIx64,
                       directory_length(path), path->text, random)))
        return error_system(error, "write", path->text);
    *hidden = name;
    return true;
}

/* /dev/stdout may lead to a file that the shell opened for appending, which must not be replaced.
 */
static int standard_stream(const char *path, const struct stat *status) {
    bool is_alias = strncmp(path, "/dev/", 5) == 0 || strncmp(path, "/proc/", 6) == 0;
    for (int fd = STDOUT_FILENO; is_alias && fd <= STDERR_FILENO; fd++) {
        struct stat open;
        if (fstat(fd, &open) == 0 && open.st_dev == status->st_dev && open.st_ino == status->st_ino)
            return fd;
    }
    return -1;
}

static bool open_beside(Target *target, const struct stat *old, Error *error) {
    Path temporary;
    if (!path_resolve(target->name, &target->path, error) ||
        !path_hide(&target->path, &temporary, error))
        return false;
    /* A rename would replace a file that its mode protects. */
    if (old && access(target->path.text, W_OK) != 0)
        return error_system(error, "write", target->name);
    target->fd = open(temporary.text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
    if (target->fd < 0)
        return error_system(error, "write", target->name);
    target->temporary = temporary;
    target->replaces = old != NULL;
    if (!old)
        return true;
    /* Only root may give a file away. If not even the group can be kept, it loses its rights. */
    bool same_group = fchown(target->fd, old->st_uid, old->st_gid) == 0 ||
                      fchown(target->fd, (uid_t)-1, old->st_gid) == 0;
    fchmod(target->fd, old->st_mode & (same_group ? 07777 : 0707));
    return true;
}

bool target_open(Target *target, const char *path, Error *error) {
    target->name = path ? path : "standard output";
    struct stat status;
    bool exists = path && stat(path, &status) == 0;
    target->fd = !path ? STDOUT_FILENO : exists ? standard_stream(path, &status) : -1;
    target->borrowed = target->fd >= 0;
    if (!target->borrowed) {
        bool wants_directory = !*path || path[strlen(path) - 1] == '/';
        if (!wants_directory && (!exists || S_ISREG(status.st_mode)))
            return open_beside(target, exists ? &status : NULL, error);
        target->fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    }
    if (target->fd < 0)
        return error_system(error, "write", path);
    fcntl(target->fd, F_SETPIPE_SZ, PIPE_CAPACITY);
    return true;
}

int target_own_fd(const Target *target) {
    return target->temporary.text[0] ? target->fd : -1;
}

bool target_write(Target *target, Bytes bytes, Error *error) {
    if (file_write(target->fd, bytes))
        return true;
    bool closed = errno == EPIPE;
    error_system(error, "write", target->name);
    error->status = closed ? RIFFLE_CLOSED : error->status;
    return false;
}

bool target_finish(Target *target, Error *error) {
    if (!target->name || target->borrowed)
        return true;
    bool flushed = !target->replaces || fsync(target->fd) == 0;
    flushed = close(target->fd) == 0 && flushed;
    target->fd = -1;
    return flushed || error_system(error, "write", target->name);
}

bool target_commit(Target *target, Error *error) {
    if (target->temporary.text[0] && rename(target->temporary.text, target->path.text) != 0)
        return error_system(error, "write", target->name);
    target->temporary.text[0] = '\0';
    return true;
}

void target_close(Target *target) {
    if (target->name && target->fd >= 0 && !target->borrowed)
        close(target->fd);
    if (target->temporary.text[0])
        unlink(target->temporary.text);
    target->name = NULL;
    target->temporary.text[0] = '\0';
}
