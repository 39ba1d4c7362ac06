/* usage: device_globals IMAGE
 *
 * Reads, changes and writes the device global of counter.cl. It must start at its initial value,
 * whatever an earlier process left on the board. */
#include "host.h"

#include <CL/cl_ext_intelfpga.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static clEnqueueReadGlobalVariableINTEL_fn read_global;
static clEnqueueWriteGlobalVariableINTEL_fn write_global;

static bool counter_is(cl_command_queue queue, cl_program program, cl_int expected,
                       const char *when)
{
    cl_int value = 0;
    CHECK(read_global(queue, program, "counter", CL_TRUE, sizeof value, 0, &value, 0, NULL, NULL));
    printf("counter = %d %s\n", value, when);
    if (value != expected)
        printf("WRONG: it should be %d\n", expected);
    fflush(stdout);
    return value == expected;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s IMAGE\n", argv[0]);
        return 2;
    }
    host board = host_open(argv[1]);
    host_extension(&board, "clEnqueueReadGlobalVariableINTEL", &read_global);
    host_extension(&board, "clEnqueueWriteGlobalVariableINTEL", &write_global);
    cl_command_queue queue = host_queue(&board, 0);
    cl_kernel add = host_kernel(&board, "add");
    const cl_int amount = 5;
    CHECK(clSetKernelArg(add, 0, sizeof amount, &amount));

    bool right = counter_is(queue, board.program, 100, "before any launch");

    host_enqueue_task(queue, add);
    host_enqueue_task(queue, add);
    right &= counter_is(queue, board.program, 110, "after adding 5 twice");

    const cl_int start = 7000;
    CHECK(write_global(queue, board.program, "counter", CL_TRUE, sizeof start, 0, &start, 0, NULL,
                       NULL));
    host_enqueue_task(queue, add);
    right &= counter_is(queue, board.program, 7005, "after writing 7000 and adding 5");

    CHECK(clReleaseKernel(add));
    CHECK(clReleaseCommandQueue(queue));
    host_close(&board);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
