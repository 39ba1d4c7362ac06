/* The cost of launching a kernel that does nothing. */
#include "cases.h"
#include "timing.h"

#include <CL/cl_ext.h>

#include <pthread.h>
#include <stdlib.h>

enum {
    BATCH = 200 /* short operations are timed in batches, so that the clock adds little */
};

typedef struct launches {
    const session *session;
    cl_command_queue queue;
    cl_kernel kernel;
    size_t count;
} launches;

static launches empty_launches(const session *self, cl_command_queue queue, size_t count)
{
    return (launches){self, queue, session_kernel(self, "empty"), count};
}

static void finish_each(void *data)
{
    const launches *work = data;
    for (size_t i = 0; i < work->count; i++) {
        enqueue_task(work->queue, work->kernel, NULL, NULL);
        CHECK(clFinish(work->queue));
    }
}

static void finish_once(void *data)
{
    const launches *work = data;
    cl_event last = NULL;
    for (size_t i = 1; i <= work->count; i++)
        enqueue_task(work->queue, work->kernel, NULL, i == work->count ? &last : NULL);
    CHECK(clFinish(work->queue));
    retire(last);
}

static void chain(void *data)
{
    const launches *work = data;
    cl_event last = NULL;
    for (size_t i = 0; i < work->count; i++) {
        cl_event previous = last;
        enqueue_task(work->queue, work->kernel, previous, &last);
        if (previous)
            CHECK(clReleaseEvent(previous));
    }
    CHECK(clFinish(work->queue));
    retire(last);
}

static void backlog(void *data)
{
    const launches *work = data;
    cl_event start = session_user_event(work->session);
    cl_event last = NULL;
    for (size_t i = 1; i <= work->count; i++)
        enqueue_task(work->queue, work->kernel, start, i == work->count ? &last : NULL);
    CHECK(clSetUserEventStatus(start, CL_COMPLETE));
    CHECK(clFinish(work->queue));
    retire(start);
    retire(last);
}

/* An empty kernel leaves no result, so this repeats the pattern with one that counts. */
static void check_that_all_run(void (*pattern)(void *), launches work)
{
    const cl_int zero = 0;
    cl_int total = 0;
    cl_mem counter = session_buffer(work.session, sizeof zero, &zero);
    work.kernel = session_kernel(work.session, "increment");
    work.count = BATCH;
    set_buffer(work.kernel, 0, counter);
    pattern(&work);
    session_read(work.session, counter, sizeof total, &total);
    require(total == BATCH || !work.session->kernels_run, "launches were lost");
}

static double microseconds_each(void (*pattern)(void *), launches work)
{
    const double time = median_time(pattern, &work);
    check_that_all_run(pattern, work);
    return 1e6 * time / (double)work.count;
}

static cl_command_queue unordered_queue(const session *self)
{
    return session_queue(self, 0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

double bench_launch(const session *self, size_t n)
{
    launches work = empty_launches(self, NULL, 1);
    for (size_t i = 0; i < n; i++) {
        work.queue = session_queue(self, 0, 0);
        finish_each(&work);
    }
    return microseconds_each(finish_each, empty_launches(self, self->queue, BATCH));
}

double bench_queued(const session *self, size_t n)
{
    return microseconds_each(finish_once, empty_launches(self, self->queue, n));
}

double bench_chain(const session *self, size_t n)
{
    return microseconds_each(chain, empty_launches(self, unordered_queue(self), n));
}

double bench_backlog(const session *self, size_t n)
{
    return microseconds_each(backlog, empty_launches(self, self->queue, n));
}

double bench_unordered_backlog(const session *self, size_t n)
{
    return microseconds_each(backlog, empty_launches(self, unordered_queue(self), n));
}

static double time_once(launches *work)
{
    const double start = now();
    finish_each(work);
    return now() - start;
}

typedef struct worker {
    pthread_t thread;
    pthread_barrier_t *turn;
    size_t index;
    size_t count; /* of workers */
    launches work;
    double slowdown;
} worker;

/* A shared machine's cores change speed, so each worker compares itself alone and in company,
 * round by round. */
static void *run_worker(void *data)
{
    worker *self = data;
    double ratios[41];
    const size_t rounds = sizeof ratios / sizeof *ratios;
    for (size_t round = 0; round < rounds; round++) {
        double alone = 0;
        for (size_t i = 0; i < self->count; i++) {
            if (i == self->index)
                alone = time_once(&self->work);
            pthread_barrier_wait(self->turn);
        }
        ratios[round] = time_once(&self->work) / alone;
        pthread_barrier_wait(self->turn);
    }
    self->slowdown = median(ratios, rounds);
    return NULL;
}

double bench_threads(const session *self, size_t n)
{
    require(n <= self->device_count, "this case needs a device for each thread");
    pthread_barrier_t turn;
    pthread_barrier_init(&turn, NULL, (unsigned)n);
    worker workers[MAX_DEVICES];
    for (cl_uint i = 0; i < n; i++) {
        const launches work = empty_launches(self, session_queue(self, i, 0), 50 * (size_t)BATCH);
        workers[i] = (worker){.turn = &turn, .index = i, .count = n, .work = work};
        require(pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]) == 0,
                "cannot start a thread");
    }
    double worst = 0;
    for (size_t i = 0; i < n; i++)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 0; i < n; i++) {
        check_that_all_run(finish_each, workers[i].work);
        worst = workers[i].slowdown > worst ? workers[i].slowdown : worst;
    }
    pthread_barrier_destroy(&turn);
    return worst;
}

/* A difference of a few percent needs the two sides measured in turn, in one process. */
double bench_indirect(const session *self, size_t n)
{
    clSharedMemAllocINTEL_fn shared_alloc = NULL;
    clMemBlockingFreeINTEL_fn blocking_free = NULL;
    session_extension(self, "clSharedMemAllocINTEL", &shared_alloc);
    session_extension(self, "clMemBlockingFreeINTEL", &blocking_free);
    launches work = empty_launches(self, self->queue, 10 * BATCH);
    const cl_bool yes = CL_TRUE;
    CHECK(clSetKernelExecInfo(work.kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
                              sizeof yes, &yes));

    /* What the kernel could reach on both sides. */
    void *reachable = shared_alloc(self->context, self->devices[0], NULL, 4096, 0, NULL);
    require(reachable, "a shared allocation failed");
    void **others = allocate(n * sizeof *others);
    double ratios[41];
    const size_t rounds = sizeof ratios / sizeof *ratios;
    for (size_t round = 0; round < rounds; round++) {
        const double alone = time_once(&work);
        for (size_t i = 0; i < n; i++) {
            others[i] = shared_alloc(self->context, self->devices[0], NULL, 4096, 0, NULL);
            require(others[i], "a shared allocation failed");
        }
        ratios[round] = time_once(&work) / alone;
        for (size_t i = 0; i < n; i++)
            CHECK(blocking_free(self->context, others[i]));
    }
    free(others);
    CHECK(blocking_free(self->context, reachable));
    check_that_all_run(finish_each, work);
    return median(ratios, rounds);
}
