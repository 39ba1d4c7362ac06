#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stddef.h>

/* In seconds. */
double now(void);

/* Sorts the values. */
double median(double *values, size_t count);

/* The median time of run(data), in seconds. After one run to warm up, it takes samples for a fifth
 * of a second; a run that is longer than that is timed once. */
double median_time(void (*run)(void *data), void *data);

#endif
