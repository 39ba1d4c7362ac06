/* usage: streaming IMAGE
 *
 * Streams samples through pipeline.cl, from and to shared USM, and checks every result. */
#include "host.h"

#include <CL/cl_ext.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLES = 100000,
    WINDOW = 8
};

static clSharedMemAllocINTEL_fn shared_alloc;
static clMemBlockingFreeINTEL_fn blocking_free;
static clSetKernelArgMemPointerINTEL_fn set_pointer;

static cl_int *allocate_samples(const host *board)
{
    cl_int status = CL_SUCCESS;
    cl_int *samples =
        shared_alloc(board->context, board->device, NULL, SAMPLES * sizeof(cl_int), 0, &status);
    host_check(status, "clSharedMemAllocINTEL");
    return samples;
}

/* `data` is NULL for a stage that touches no memory. */
static void start_stage(const host *board, cl_command_queue queue, const char *name, void *data)
{
    cl_kernel stage = host_kernel(board, name);
    const cl_uint count = SAMPLES;
    if (data)
        CHECK(set_pointer(stage, 0, data));
    CHECK(clSetKernelArg(stage, data ? 1 : 0, sizeof count, &count));
    host_enqueue_task(queue, stage);
    CHECK(clReleaseKernel(stage));
}

static int count_wrong(const cl_int *samples, const cl_int *results)
{
    int wrong = 0;
    cl_int sum = 0;
    for (int i = 0; i < SAMPLES; i++) {
        sum += abs(samples[i]) - (i >= WINDOW ? abs(samples[i - WINDOW]) : 0);
        wrong += results[i] != sum;
    }
    return wrong;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s IMAGE\n", argv[0]);
        return 2;
    }
    host board = host_open(argv[1]);
    host_extension(&board, "clSharedMemAllocINTEL", &shared_alloc);
    host_extension(&board, "clMemBlockingFreeINTEL", &blocking_free);
    host_extension(&board, "clSetKernelArgMemPointerINTEL", &set_pointer);

    cl_int *samples = allocate_samples(&board);
    cl_int *results = allocate_samples(&board);
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = i * 7919 % 2001 - 1000;

    /* An in-order queue would start a stage only when the one before had ended, which it never
     * does while its channel is full. */
    cl_command_queue queue = host_queue(&board, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    start_stage(&board, queue, "load", samples);
    start_stage(&board, queue, "smooth", NULL);
    start_stage(&board, queue, "store", results);
    CHECK(clFinish(queue));

    const int wrong = count_wrong(samples, results);
    printf("%d samples through 4 stages, %d wrong\n", SAMPLES, wrong);

    CHECK(blocking_free(board.context, samples));
    CHECK(blocking_free(board.context, results));
    CHECK(clReleaseCommandQueue(queue));
    host_close(&board);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
