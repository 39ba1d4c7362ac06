/* The cost of buffers and of moving data. */
#include "cases.h"
#include "timing.h"

#include <CL/cl_ext.h>

#include <stdlib.h>
#include <string.h>

enum {
    BATCH = 200,
    SMALL_BUFFER = 4096
};

typedef struct writes {
    const session *session;
    cl_mem buffer;
    cl_int value; /* the last one written */
} writes;

static void write_next(writes *work)
{
    work->value++;
    CHECK(clEnqueueWriteBuffer(work->session->queue, work->buffer, CL_TRUE, 0, sizeof work->value,
                               &work->value, 0, NULL, NULL));
}

static void write_batch(void *data)
{
    for (int i = 0; i < BATCH; i++)
        write_next(data);
}

static void cycle_batch(void *data)
{
    writes *work = data;
    for (int i = 0; i < BATCH; i++) {
        CHECK(clReleaseMemObject(work->buffer));
        work->buffer = session_buffer(work->session, SMALL_BUFFER, NULL);
        write_next(work);
    }
}

static double microseconds_each(const session *self, void (*batch)(void *))
{
    writes work = {self, session_buffer(self, SMALL_BUFFER, NULL), 0};
    const double time = median_time(batch, &work);
    cl_int stored = 0;
    session_read(self, work.buffer, sizeof stored, &stored);
    require(stored == work.value, "a write was lost");
    return 1e6 * time / BATCH;
}

double bench_small_write(const session *self, size_t n)
{
    (void)n;
    return microseconds_each(self, write_batch);
}

double bench_buffer_cycle(const session *self, size_t n)
{
    for (size_t i = 0; i < n; i++)
        write_next(&(writes){self, session_buffer(self, SMALL_BUFFER, NULL), 0});
    return microseconds_each(self, cycle_batch);
}

typedef struct lookups {
    const session *session;
    clGetMemAllocInfoINTEL_fn get_info;
    char **allocations;
    size_t count;
} lookups;

static void look_up_batch(void *data)
{
    const lookups *work = data;
    for (size_t i = 0; i < BATCH; i++) {
        const char *wanted = work->allocations[i * work->count / BATCH];
        void *found = NULL;
        CHECK(work->get_info(work->session->context, wanted + 1, CL_MEM_ALLOC_BASE_PTR_INTEL,
                             sizeof found, &found, NULL));
        require(found == wanted, "a pointer led to the wrong allocation");
    }
}

double bench_pointer_lookup(const session *self, size_t n)
{
    clDeviceMemAllocINTEL_fn device_alloc = NULL;
    lookups work = {.session = self, .allocations = allocate(n * sizeof(char *)), .count = n};
    session_extension(self, "clDeviceMemAllocINTEL", &device_alloc);
    session_extension(self, "clGetMemAllocInfoINTEL", &work.get_info);
    for (size_t i = 0; i < n; i++) {
        work.allocations[i] = device_alloc(self->context, self->devices[0], NULL, 64, 0, NULL);
        require(work.allocations[i], "a device allocation failed");
    }
    const double time = median_time(look_up_batch, &work);
    free(work.allocations);
    return 1e6 * time / BATCH;
}

/* Times memcpy and the transfer in turn, so that both meet the same machine. */
static double speed_against_memcpy(const session *self, size_t mebibytes, bool write)
{
    const size_t size = mebibytes << 20;
    unsigned char *source = allocate(size);
    unsigned char *plain = allocate(size); /* stands where the buffer does */
    unsigned char *target = allocate(size);
    for (size_t i = 0; i < size; i++)
        source[i] = (unsigned char)(i % 251);
    memcpy(plain, source, size);
    memset(target, 1, size);
    cl_mem buffer = session_buffer(self, size, write ? target : source);

    double ratios[15];
    const size_t rounds = sizeof ratios / sizeof *ratios;
    for (size_t round = 0; round < rounds; round++) {
        const double start = now();
        memcpy(write ? plain : target, write ? source : plain, size);
        const double middle = now();
        if (write)
            CHECK(
                clEnqueueWriteBuffer(self->queue, buffer, CL_TRUE, 0, size, source, 0, NULL, NULL));
        else
            session_read(self, buffer, size, target);
        ratios[round] = (middle - start) / (now() - middle);
    }
    memset(target, 0, size);
    session_read(self, buffer, size, target);
    require(memcmp(target, plain, size) == 0, "the transfer changed the data");
    free(source);
    free(plain);
    free(target);
    return median(ratios, rounds);
}

double bench_write_speed(const session *self, size_t n)
{
    return speed_against_memcpy(self, n, true);
}

double bench_read_speed(const session *self, size_t n)
{
    return speed_against_memcpy(self, n, false);
}
