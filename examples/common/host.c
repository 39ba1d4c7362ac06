#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PLATFORMS = 16
};

static _Noreturn void fail(const char *problem, const char *subject)
{
    fprintf(stderr, "error: %s%s\n", problem, subject);
    exit(EXIT_FAILURE);
}

void host_check(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "error: %s gave %d\n", what, status);
    exit(EXIT_FAILURE);
}

/* The runtime explains each error in a sentence. */
static void CL_CALLBACK print_message(const char *message, const void *info, size_t size,
                                      void *user_data)
{
    (void)info, (void)size, (void)user_data;
    fprintf(stderr, "OpenCL: %s\n", message);
}

static cl_platform_id find_platform(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        char name[256];
        CHECK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strstr(name, "FPGA SDK for OpenCL"))
            return platforms[i];
    }
    fail("there is no FPGA platform; ", "source env.sh from the build folder");
}

unsigned char *host_read_file(const char *path, size_t *out_size)
{
    FILE *file = fopen(path, "rb");
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    unsigned char *bytes = size > 0 ? malloc((size_t)size) : NULL;
    if (!bytes || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, (size_t)size, 1, file) != 1)
        fail("cannot read ", path);
    fclose(file);
    *out_size = (size_t)size;
    return bytes;
}

cl_program host_load(const host *self, const char *image_path)
{
    size_t size = 0;
    unsigned char *image = host_read_file(image_path, &size);
    const unsigned char *binary = image;
    cl_int status = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithBinary(self->context, 1, &self->device, &size, &binary, NULL, &status);
    free(image);
    host_check(status, "clCreateProgramWithBinary");
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    return program;
}

host host_open(const char *image_path)
{
    host self = {.platform = find_platform()};
    CHECK(clGetDeviceIDs(self.platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &self.device, NULL));
    cl_int status = CL_SUCCESS;
    self.context = clCreateContext(NULL, 1, &self.device, print_message, NULL, &status);
    host_check(status, "clCreateContext");
    self.program = host_load(&self, image_path);
    return self;
}

void host_close(host *self)
{
    CHECK(clReleaseProgram(self->program));
    CHECK(clReleaseContext(self->context));
}

cl_command_queue host_queue(const host *self, cl_command_queue_properties properties)
{
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
    cl_int status = CL_SUCCESS;
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(self->context, self->device, list, &status);
    host_check(status, "clCreateCommandQueueWithProperties");
    return queue;
}

cl_kernel host_kernel(const host *self, const char *name)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(self->program, name, &status);
    host_check(status, "clCreateKernel");
    return kernel;
}

cl_mem host_buffer(const host *self, size_t size, void *contents)
{
    const cl_mem_flags flags = contents ? CL_MEM_COPY_HOST_PTR : 0;
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(self->context, flags, size, contents, &status);
    host_check(status, "clCreateBuffer");
    return buffer;
}

void host_enqueue_task(cl_command_queue queue, cl_kernel kernel)
{
    const size_t one = 1;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
}

void host_extension(const host *self, const char *name, void *out_function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(self->platform, name);
    if (!address)
        fail("the platform has no ", name);
    memcpy(out_function, &address, sizeof address);
}
