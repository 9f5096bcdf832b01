#pragma once

#include <stdlib.h>
#include <time.h>

static inline double milliseconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static inline int rising(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline double median(double *values, int count)
{
    qsort(values, count, sizeof *values, rising);
    return values[count / 2];
}
