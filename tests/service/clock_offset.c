/* Preloaded into smbd, this makes it a server whose clock is CLOCK_OFFSET seconds ahead of the
 * kernel's, and so of its client's. libfaketime will not do, as it leaves fstatat() alone. */
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>

#define REAL(name) ((typeof(&(name)))dlsym(RTLD_NEXT, #name))

static long offset(void)
{
    const char *text = getenv("CLOCK_OFFSET");

    return text ? strtol(text, NULL, 10) : 0;
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    const int result = REAL(clock_gettime)(clock, now);

    if (!result && clock == CLOCK_REALTIME)
        now->tv_sec += offset();
    return result;
}

int gettimeofday(struct timeval *now, void *zone)
{
    const int result = REAL(gettimeofday)(now, zone);

    now->tv_sec += offset();
    return result;
}

static int shift_status(int result, struct stat *status)
{
    if (!result) {
        status->st_atim.tv_sec += offset();
        status->st_mtim.tv_sec += offset();
        status->st_ctim.tv_sec += offset();
    }
    return result;
}

int stat(const char *path, struct stat *status)
{
    return shift_status(REAL(stat)(path, status), status);
}

int lstat(const char *path, struct stat *status)
{
    return shift_status(REAL(lstat)(path, status), status);
}

int fstat(int fd, struct stat *status)
{
    return shift_status(REAL(fstat)(fd, status), status);
}

int fstatat(int folder, const char *path, struct stat *status, int flags)
{
    return shift_status(REAL(fstatat)(folder, path, status, flags), status);
}

/* A time that a client sets must be read back unchanged. */
static const struct timespec *shift_back(const struct timespec *times, struct timespec shifted[2])
{
    for (int i = 0; times && i < 2; i++)
        shifted[i] = (struct timespec){times[i].tv_sec - offset(), times[i].tv_nsec};
    return times ? shifted : NULL;
}

int utimensat(int folder, const char *path, const struct timespec times[2], int flags)
{
    struct timespec shifted[2];

    return REAL(utimensat)(folder, path, shift_back(times, shifted), flags);
}

int futimens(int fd, const struct timespec times[2])
{
    struct timespec shifted[2];

    return REAL(futimens)(fd, shift_back(times, shifted));
}
