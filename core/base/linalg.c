#include "core/base/linalg.h"

#include <cblas.h>
#include <math.h>

/* LAPACK's Fortran entries, with the hidden lengths of their strings. */
void dsyev_(const char *job, const char *half, const int *n, double *matrix, const int *stride,
            double *values, double *work, const int *work_size, int *info, size_t, size_t);
void dpotrf_(const char *half, const int *n, double *matrix, const int *stride, int *info, size_t);

#ifdef __x86_64__
/* OpenBLAS takes QEMU's default processor for an Opteron, and then dies on a 3DNow! instruction
 * that it lacks. This runs before OpenBLAS starts, and names kernels that any processor so old can
 * run. */
__attribute__((constructor(101))) static void avoid_3dnow(void)
{
    __builtin_cpu_init();
    if (__builtin_cpu_supports("sse3") && !__builtin_cpu_supports("ssse3"))
        g_setenv("OPENBLAS_CORETYPE", "Prescott", FALSE);
}
#endif

/* A serial OpenBLAS may hand one scratch buffer to two threads, which then get wrong products. So
 * calls take turns; each lasts microseconds. */
static GMutex lock;
#define TAKE_TURN [[maybe_unused]] g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&lock)

gboolean bhl_symmetric_eigen(int n, double *matrix, double *values)
{
    const int work_size = 34 * n;
    g_autofree double *work = g_new(double, work_size);
    int info = 0;

    for (int i = 0; i < n * n; i++)
        if (!isfinite(matrix[i]))
            return FALSE;
    TAKE_TURN;
    dsyev_("V", "L", &n, matrix, &n, values, work, &work_size, &info, 1, 1);
    return info == 0;
}

void bhl_symmetric_compose(int n, const double *vectors, const double *values, double *matrix)
{
    memset(matrix, 0, sizeof(double) * n * n);
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                matrix[i * n + j] += values[k] * vectors[k * n + i] * vectors[k * n + j];
}

gboolean bhl_factor(int n, double *matrix)
{
    int info = 0;

    TAKE_TURN;
    dpotrf_("L", &n, matrix, &n, &info, 1);
    return info == 0;
}

void bhl_solve_factored(int n, const double *factor, double *right)
{
    TAKE_TURN;
    cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, n, factor, n, right, 1);
    cblas_dtrsv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, n, factor, n, right, 1);
}

float *bhl_weighted_gram(const float *rows, int count, int columns, const float *weights)
{
    enum {
        RUN = 128 /* rows at a time, so that their scaled copy stays in the cache */
    };
    float *gram = g_new0(float, (gsize)columns *columns);
    g_autofree float *scaled = g_new(float, (gsize)RUN *columns);

    for (int start = 0; start < count; start += RUN) {
        const int run = MIN(RUN, count - start);
        for (int i = 0; i < run; i++) {
            /* Products of tinier numbers would be denormal, and slow. */
            const float root = weights[start + i] > 1e-15f ? sqrtf(weights[start + i]) : 0;
            for (int j = 0; j < columns; j++)
                scaled[i * columns + j] = root * rows[(start + i) * columns + j];
        }
        TAKE_TURN;
        cblas_ssyrk(CblasRowMajor, CblasUpper, CblasTrans, columns, run, 1, scaled, columns, 1,
                    gram, columns);
    }
    for (int i = 0; i < columns; i++)
        for (int j = 0; j < i; j++)
            gram[i * columns + j] = gram[j * columns + i];
    return gram;
}

void bhl_rows_times(BhlRows matrix, const float *in, float *out)
{
    TAKE_TURN;
    cblas_sgemv(CblasRowMajor, CblasNoTrans, matrix.rows, matrix.columns, 1, matrix.values,
                matrix.stride, in, 1, 0, out, 1);
}

void bhl_rows_add_transposed(BhlRows matrix, const float *in, float *out)
{
    TAKE_TURN;
    cblas_sgemv(CblasRowMajor, CblasTrans, matrix.rows, matrix.columns, 1, matrix.values,
                matrix.stride, in, 1, 1, out, 1);
}

void bhl_rows_dot(BhlRows a, BhlRows b, float *out)
{
    TAKE_TURN;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, a.rows, b.rows, a.columns, 1, a.values,
                a.stride, b.values, b.stride, 0, out, b.rows);
}
