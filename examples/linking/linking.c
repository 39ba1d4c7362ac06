/* usage: linking IMAGE
 * Runs an image that aclc linked, then compiles and links the same sources, from the current
 * folder, with clCompileProgram and clLinkProgram. */
#include "host.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static cl_program from_source(const host *self, const char *path)
{
    size_t size = 0;
    unsigned char *bytes = host_read_file(path, &size);
    const char *text = (const char *)bytes;
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(self->context, 1, &text, &size, &status);
    free(bytes);
    host_check(status, "clCreateProgramWithSource");
    return program;
}

static cl_program compile(const host *self, const char *path)
{
    const char *header_name = "collatz.h";
    cl_program header = from_source(self, header_name);
    cl_program object = from_source(self, path);
    CHECK(clCompileProgram(object, 0, NULL, "", 1, &header, &header_name, NULL, NULL));
    CHECK(clReleaseProgram(header));
    return object;
}

/* The result does not need its inputs, so they are released. */
static cl_program link_pair(const host *self, cl_program a, cl_program b, const char *options)
{
    const cl_program inputs[] = {a, b};
    cl_int status = CL_SUCCESS;
    cl_program linked =
        clLinkProgram(self->context, 0, NULL, options, 2, inputs, NULL, NULL, &status);
    host_check(status, "clLinkProgram");
    CHECK(clReleaseProgram(a));
    CHECK(clReleaseProgram(b));
    return linked;
}

static bool run(const host *self, const char *label)
{
    const cl_uint start = 27;
    cl_uint result[2];
    cl_command_queue queue = host_queue(self, 0);
    cl_kernel kernel = host_kernel(self, "collatz");
    cl_mem buffer = host_buffer(self, sizeof result, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof start, &start));
    host_enqueue_task(queue, kernel);
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL));
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseCommandQueue(queue));
    printf("%s: %u reaches 1 in %u steps, by way of %u\n", label, start, result[0], result[1]);
    return result[0] == 111 && result[1] == 9232;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: linking IMAGE\n", stderr);
        return 2;
    }
    host self = host_open(argv[1]);
    bool right = run(&self, "linked by aclc");

    CHECK(clReleaseProgram(self.program));
    cl_program library =
        link_pair(&self, compile(&self, "even.cl"), compile(&self, "odd.cl"), "-create-library");
    self.program = link_pair(&self, compile(&self, "main.cl"), library, "");
    char log[4096];
    CHECK(clGetProgramBuildInfo(self.program, self.device, CL_PROGRAM_BUILD_LOG, sizeof log, log,
                                NULL));
    fputs(log, stdout);
    right &= run(&self, "linked by clLinkProgram");
    host_close(&self);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
