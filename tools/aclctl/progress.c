#include "progress.h"

#include "base/clock.h"
#include "output.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FIRST_DELAY ACL_SECOND
#define TERMINAL_PERIOD (200 * ACL_MILLISECOND)
#define LOG_PERIOD (5 * ACL_SECOND)

/* It has a thread of its own, because programming a board is one call that blocks. */
struct ctl_progress {
    const char *activity;
    uint64_t total;
    atomic_uint_least64_t done;
    uint64_t start;
    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool ended; /* under the lock */
};

static void show(ctl_progress *progress, bool terminal)
{
    char share[16] = "";
    if (progress->total > 0)
        snprintf(share, sizeof share, " %.0f%%,",
                 100.0 * (double)atomic_load(&progress->done) / (double)progress->total);
    fprintf(stderr, "%s%s:%s %u s%s", terminal ? "\r" : "", progress->activity, share,
            (unsigned)((acl_now() - progress->start) / ACL_SECOND), terminal ? "\033[K" : "\n");
}

static void *keep_showing(void *argument)
{
    ctl_progress *progress = argument;
    const bool terminal = isatty(STDERR_FILENO);
    bool shown = false;
    uint64_t due = progress->start + FIRST_DELAY;
    pthread_mutex_lock(&progress->lock);
    while (!progress->ended) {
        const struct timespec until = acl_timespec(due);
        if (pthread_cond_timedwait(&progress->changed, &progress->lock, &until) != ETIMEDOUT)
            continue;
        show(progress, terminal);
        shown = true;
        due = acl_now() + (terminal ? TERMINAL_PERIOD : LOG_PERIOD);
    }
    pthread_mutex_unlock(&progress->lock);
    if (shown && terminal)
        fputs("\r\033[K", stderr);
    return NULL;
}

ctl_progress *ctl_progress_begin(const char *activity, uint64_t total)
{
    fflush(stdout);
    ctl_progress *progress = ctl_allocated(malloc(sizeof *progress));
    *progress = (ctl_progress){.activity = activity, .total = total, .start = acl_now()};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&progress->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&progress->lock, NULL);
    progress->has_thread = pthread_create(&progress->thread, NULL, keep_showing, progress) == 0;
    return progress;
}

void ctl_progress_advance(ctl_progress *progress, uint64_t amount)
{
    atomic_fetch_add(&progress->done, amount);
}

void ctl_progress_end(ctl_progress *progress)
{
    pthread_mutex_lock(&progress->lock);
    progress->ended = true;
    pthread_cond_signal(&progress->changed);
    pthread_mutex_unlock(&progress->lock);
    if (progress->has_thread)
        pthread_join(progress->thread, NULL);
    pthread_cond_destroy(&progress->changed);
    pthread_mutex_destroy(&progress->lock);
    free(progress);
}
