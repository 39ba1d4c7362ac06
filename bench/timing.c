#include "timing.h"

#include <stdlib.h>
#include <time.h>

enum {
    MAX_SAMPLES = 1001
};
static const double sampling_time = 0.2;

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int compare(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}

double median_time(void (*run)(void *data), void *data)
{
    double samples[MAX_SAMPLES];
    size_t count = 0;
    run(data);
    const double deadline = now() + sampling_time;
    do {
        const double start = now();
        run(data);
        samples[count++] = now() - start;
    } while (count < MAX_SAMPLES && now() < deadline);
    return median(samples, count);
}
