/* Preloaded into bhl, this makes the system misbehave. The folder in $FAULTS holds its switches,
 * which are files, and its log.
 *
 *   full    writing a draft finds no space
 *   deaf    inotify is at its limit
 *   hold    a decoder waits at the opening of a file named *held*
 *   crash   holds N: everything is killed before the Nth rename or sync
 *   fail    holds N: the Nth read in the hot folder fails, with the errno in $FAULT_ERRNO; so do
 *           the $FAULT_LENGTH - 1 reads after it
 *   leased  locks keep nobody out, as under an SMB lease
 *
 * A decoder crashes, hangs or eats memory on files named *poison*, *hang* and *greedy*. A
 * folder named *private* cannot be opened, nor one named shut entered. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ((typeof(&(name)))dlsym(RTLD_NEXT, #name))

static int open_switch(const char *name, int flags)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s", getenv("FAULTS"), name);
    return openat(AT_FDCWD, path, flags | O_CLOEXEC, 0666);
}

static int is_on(const char *name)
{
    const int fd = open_switch(name, O_RDONLY);

    return fd >= 0 && !close(fd);
}

static void resolve(const char *link, char path[PATH_MAX])
{
    const ssize_t length = readlink(link, path, PATH_MAX - 1);

    path[length > 0 ? length : 0] = '\0';
}

static void path_of(int fd, char path[PATH_MAX])
{
    char link[64];

    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    resolve(link, path);
}

static void record(const char *verb, const char *path, const char *name)
{
    const int fd = open_switch("log", O_WRONLY | O_CREAT | O_APPEND);

    dprintf(fd, "%s %s%s%s\n", verb, path, *name ? "/" : "", name);
    close(fd);
}

/* How many events have gone by since the one that the switch names; negative before it. The file
 * grows by a byte for each, whichever process it happens in. */
static long count_event(const char *name)
{
    const int fd = open_switch(name, O_RDWR | O_APPEND);
    char text[16] = {}, *end = text;

    if (fd < 0)
        return -1;
    const long chosen = REAL(pread)(fd, text, sizeof text - 1, 0) > 0 ? strtol(text, &end, 10) : 0;
    const long events = dprintf(fd, ".") == 1 ? lseek(fd, 0, SEEK_CUR) - (end - text) : 0;
    close(fd);
    return events - chosen;
}

static void step(void)
{
    if (count_event("crash") >= 0)
        kill(0, SIGKILL);
}

static int read_fails(const char *verb, const char *path)
{
    const char *length = getenv("FAULT_LENGTH"), *cause = getenv("FAULT_ERRNO");
    const int before = errno;
    const long since = cause && strstr(path, "/studio") ? count_event("fail") : -1;

    errno = before;
    if (since < 0 || since >= (length ? strtol(length, NULL, 10) : 1))
        return 0;
    record(verb, path, "");
    errno = (int)strtol(cause, NULL, 10);
    return 1;
}

static int read_of_fd_fails(const char *verb, int fd)
{
    char path[PATH_MAX];

    if (!getenv("FAULT_ERRNO"))
        return 0;
    path_of(fd, path);
    return read_fails(verb, path);
}

ssize_t read(int fd, void *buf, size_t nbytes)
{
    return read_of_fd_fails("failed read", fd) ? -1 : REAL(read)(fd, buf, nbytes);
}

ssize_t pread64(int fd, void *buf, size_t nbytes, off64_t offset)
{
    return read_of_fd_fails("failed pread", fd) ? -1 : REAL(pread64)(fd, buf, nbytes, offset);
}

int statx(int dirfd, const char *path, int flags, unsigned mask, struct statx *buf)
{
    char folder[PATH_MAX];

    path_of(dirfd, folder);
    if (*path && strstr(folder, "/shut")) {
        errno = EACCES;
        return -1;
    }
    return read_fails("failed statx", folder) ? -1 : REAL(statx)(dirfd, path, flags, mask, buf);
}

struct dirent64 *readdir64(DIR *dirp)
{
    return read_of_fd_fails("failed readdir", dirfd(dirp)) ? NULL : REAL(readdir64)(dirp);
}

int fcntl64(int fd, int cmd, ...)
{
    va_list rest;

    va_start(rest, cmd);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if ((cmd == F_OFD_SETLK || cmd == F_OFD_SETLKW) && is_on("leased"))
        return 0;
    return REAL(fcntl64)(fd, cmd, argument);
}

static void eat_memory(void)
{
    enum {
        MEAL = 16 << 20
    };

    for (int i = 0; i < 64; i++)
        if (mmap(NULL, MEAL, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1,
                 0) == MAP_FAILED)
            break;
}

/* This is how libvips opens a picture. */
int open64(const char *file, int oflag, ...)
{
    char path[PATH_MAX] = "";
    va_list rest;

    va_start(rest, oflag);
    const mode_t mode = oflag & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (strstr(file, "/proc/self/fd/")) {
        resolve(file, path);
        record("decode", path, "");
        if (read_fails("failed open", path))
            return -1;
    }
    const char *name = *path ? strrchr(path, '/') : "";
    if (strstr(name, "poison")) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (strstr(name, "greedy"))
        eat_memory();
    while (strstr(name, "hang") || strstr(name, "greedy") ||
           (strstr(name, "held") && is_on("hold")))
        usleep(10000);
    return REAL(open64)(file, oflag, mode);
}

long syscall(long sysno, ...)
{
    long word[6];
    va_list rest;

    va_start(rest, sysno);
    for (int i = 0; i < 6; i++)
        word[i] = va_arg(rest, long);
    va_end(rest);
    if (sysno == SYS_openat2 && strstr((const char *)word[1], "private") &&
        !(*(const unsigned long long *)word[2] & O_PATH) && strstr((const char *)word[1], "/in/")) {
        errno = EACCES;
        return -1;
    }
    if (sysno == SYS_openat2 && !(*(const unsigned long long *)word[2] & O_CREAT) &&
        read_fails("failed open", (const char *)word[1]))
        return -1;
    return REAL(syscall)(sysno, word[0], word[1], word[2], word[3], word[4], word[5]);
}

ssize_t write(int fd, const void *buf, size_t n)
{
    char path[PATH_MAX];

    path_of(fd, path);
    if (strstr(path, ".bhl-draft-") && is_on("full")) {
        errno = ENOSPC;
        return -1;
    }
    return REAL(write)(fd, buf, n);
}

int inotify_add_watch(int fd, const char *name, uint32_t mask)
{
    if (!is_on("deaf"))
        return REAL(inotify_add_watch)(fd, name, mask);
    errno = ENOSPC;
    return -1;
}

int fsync(int fd)
{
    char path[PATH_MAX];

    path_of(fd, path);
    step();
    record("sync", path, "");
    return REAL(fsync)(fd);
}

int renameat2(int oldfd, const char *old, int newfd, const char *new, unsigned flags)
{
    char from[PATH_MAX], to[PATH_MAX];

    path_of(oldfd, from);
    path_of(newfd, to);
    step();
    record("from", from, old);
    record("to", to, new);
    return REAL(renameat2)(oldfd, old, newfd, new, flags);
}
