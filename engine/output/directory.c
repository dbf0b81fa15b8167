#include "output/directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

PartName directory_part_name(const char *prefix, int part) {
    PartName name;
    snprintf(name.text, sizeof name.text, "%s%05d", prefix, part);
    return name;
}

#define PART_NUMBER "[0-9][0-9][0-9][0-9][0-9]"

/* Hadoop's checksums go with the files, as a stale one makes it refuse its file. */
static bool is_job_output(const char *name) {
    static const char *const patterns[] = {
        "_SUCCESS", "part-" PART_NUMBER, "part-[rm]-" PART_NUMBER, "._SUCCESS.crc", ".part-*.crc"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

/* Visits a directory's entries until `visit` returns false. It allocates nothing, since it also
 * cleans up after memory has run out. */
static bool each_entry(int fd, bool (*visit)(int fd, const char *name, void *context),
                       void *context) {
    _Alignas(struct dirent64) char entries[8192];
    lseek(fd, 0, SEEK_SET);
    ssize_t size;
    while ((size = getdents64(fd, entries, sizeof entries)) > 0) {
        for (char *at = entries; at < entries + size;
             at += ((struct dirent64 *)(void *)at)->d_reclen) {
            const char *name = at + offsetof(struct dirent64, d_name);
            if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !visit(fd, name, context))
                return false;
        }
    }
    return size == 0;
}

static bool check_entry(int fd, const char *name, void *stranger) {
    struct stat status;
    if (is_job_output(name) && fstatat(fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        !S_ISDIR(status.st_mode))
        return true;
    *(riffle_quoted *)stranger = riffle_quote(riffle_string(name));
    return false;
}

static bool check_replaceable(const Directory *directory, Error *error) {
    int fd = open(directory->path.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    riffle_quoted stranger = {""};
    bool clean = fd >= 0 && access(directory->path.text, W_OK) == 0 &&
                 each_entry(fd, check_entry, &stranger);
    if (stranger.text[0])
        error_set(error, "will not replace %s: it holds %s, which is not a job's output",
                  show(directory->name).text, stranger.text);
    else if (!clean)
        error_system(error, "replace", directory->name);
    if (fd >= 0)
        close(fd);
    return clean;
}

static bool remove_entry(int fd, const char *name, void *only_output) {
    if (!*(bool *)only_output || is_job_output(name))
        unlinkat(fd, name, 0);
    return true;
}

static void remove_old(const Path *path) {
    int fd = open(path->text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        each_entry(fd, remove_entry, &(bool){true});
        close(fd);
    }
    rmdir(path->text);
}

bool directory_open(Directory *directory, const char *path, bool overwrite, Error *error) {
    *directory = (Directory){.name = path, .fd = -1};
    struct stat old;
    directory->replaces = stat(path, &old) == 0;
    if (directory->replaces && !overwrite)
        return error_set(error,
                         "%s already exists\n  name a new directory, or replace an earlier job's "
                         "output with --overwrite",
                         show(path).text);
    bool resolved = directory->replaces ? realpath(path, directory->path.text) ||
                                              error_system(error, "replace", path)
                                        : path_resolve(path, &directory->path, error);
    Path temporary;
    if (!resolved || (directory->replaces && !check_replaceable(directory, error)) ||
        !path_hide(&directory->path, &temporary, error))
        return false;
    if (mkdir(temporary.text, directory->replaces ? 0700 : 0777) != 0)
        return error_system(error, "create", path);
    directory->temporary = temporary;
    directory->fd = open(temporary.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory->fd >= 0 && directory->replaces) {
        bool same_group = fchown(directory->fd, (uid_t)-1, old.st_gid) == 0;
        fchmod(directory->fd, old.st_mode & (same_group ? 07777 : 0707));
    }
    return directory->fd >= 0 || error_system(error, "create", path);
}

int directory_add(const Directory *directory, const char *name, Error *error) {
    int fd = openat(directory->fd, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        error_system(error, "write", directory->name);
    return fd;
}

bool directory_finish_file(const Directory *directory, int fd, Error *error) {
    bool flushed = !directory->replaces || fsync(fd) == 0;
    return (close(fd) == 0 && flushed) || error_system(error, "write", directory->name);
}

/* Leaves the old directory at the temporary name. Some file systems cannot swap in one step. */
static bool swap_in(Directory *directory, Error *error) {
    const char *path = directory->path.text;
    if (renameat2(AT_FDCWD, directory->temporary.text, AT_FDCWD, path, RENAME_EXCHANGE) == 0)
        return true;
    Path aside;
    if (errno != EINVAL || !path_hide(&directory->path, &aside, error) ||
        rename(path, aside.text) != 0)
        return error_system(error, "replace", directory->name);
    if (rename(directory->temporary.text, path) != 0) {
        error_system(error, "replace", directory->name);
        rename(aside.text, path);
        return false;
    }
    directory->temporary = aside;
    return true;
}

bool directory_commit(Directory *directory, Error *error) {
    int fd = directory_add(directory, "_SUCCESS", error);
    if (fd < 0 || !directory_finish_file(directory, fd, error))
        return false;
    if (directory->replaces) {
        /* Someone may have put a file there while the job ran. */
        if (!(fsync(directory->fd) == 0 || error_system(error, "write", directory->name)) ||
            !check_replaceable(directory, error) || !swap_in(directory, error))
            return false;
        remove_old(&directory->temporary);
    } else if (rename(directory->temporary.text, directory->path.text) != 0) {
        return error_system(error, "create", directory->name);
    }
    directory->temporary.text[0] = '\0';
    return true;
}

void directory_close(Directory *directory) {
    if (!directory->name)
        return;
    if (directory->temporary.text[0]) {
        each_entry(directory->fd, remove_entry, &(bool){false});
        rmdir(directory->temporary.text);
    }
    if (directory->fd >= 0)
        close(directory->fd);
    directory->name = NULL;
}
