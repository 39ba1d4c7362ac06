/* usage: two_images SCRAMBLE_IMAGE RESTORE_IMAGE
 *
 * Sends several blocks through a kernel of one image and then a kernel of another. The queue is out
 * of order, so transfers overlap kernels. The blocks stay on the board while it is reprogrammed. */
#include "host.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BLOCKS = 5,
    WORDS = 1 << 20
};

static cl_uint sent[BLOCKS][WORDS];
static cl_uint received[BLOCKS][WORDS];

/* Takes over the reference to `after`. */
static cl_event launch(cl_command_queue queue, cl_kernel kernel, cl_mem block, cl_event after)
{
    const size_t items = WORDS;
    cl_event done = NULL;
    CHECK(clSetKernelArg(kernel, 0, sizeof block, &block));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 1, &after, &done));
    CHECK(clReleaseEvent(after));
    return done;
}

static void send_blocks(const host *board, cl_kernel scramble, cl_kernel restore)
{
    cl_command_queue queue = host_queue(board, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem blocks[BLOCKS];
    cl_event scrambled[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
        cl_event written = NULL;
        blocks[i] = host_buffer(board, sizeof sent[i], NULL);
        CHECK(clEnqueueWriteBuffer(queue, blocks[i], CL_FALSE, 0, sizeof sent[i], sent[i], 0, NULL,
                                   &written));
        scrambled[i] = launch(queue, scramble, blocks[i], written);
    }
    /* Otherwise the board could switch images whenever a block is late. */
    CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    for (int i = 0; i < BLOCKS; i++) {
        cl_event restored = launch(queue, restore, blocks[i], scrambled[i]);
        CHECK(clEnqueueReadBuffer(queue, blocks[i], CL_FALSE, 0, sizeof received[i], received[i], 1,
                                  &restored, NULL));
        CHECK(clReleaseEvent(restored));
        CHECK(clReleaseMemObject(blocks[i]));
    }
    CHECK(clFinish(queue));
    CHECK(clReleaseCommandQueue(queue));
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s SCRAMBLE_IMAGE RESTORE_IMAGE\n", argv[0]);
        return 2;
    }
    for (cl_uint i = 0; i < BLOCKS * WORDS; i++)
        sent[i / WORDS][i % WORDS] = i * 2654435761U;

    host board = host_open(argv[1]);
    cl_program second = host_load(&board, argv[2]);
    cl_kernel scramble = host_kernel(&board, "scramble");
    cl_int status = CL_SUCCESS;
    cl_kernel restore = clCreateKernel(second, "restore", &status);
    host_check(status, "clCreateKernel");
    send_blocks(&board, scramble, restore);

    int wrong = 0;
    for (cl_uint i = 0; i < BLOCKS * WORDS; i++)
        wrong += received[i / WORDS][i % WORDS] != sent[i / WORDS][i % WORDS] + 1;
    printf("%d blocks through two images, %d words wrong\n", BLOCKS, wrong);

    CHECK(clReleaseKernel(scramble));
    CHECK(clReleaseKernel(restore));
    CHECK(clReleaseProgram(second));
    host_close(&board);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
