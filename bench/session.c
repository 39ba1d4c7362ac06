#include "session.h"

#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_status(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "aclbench: %s gave %d\n", what, status);
    exit(EXIT_FAILURE);
}

void require(bool condition, const char *problem)
{
    if (condition)
        return;
    fprintf(stderr, "aclbench: %s\n", problem);
    exit(EXIT_FAILURE);
}

void *allocate(size_t size)
{
    enum {
        PAGE = 4096
    };
    void *memory = aligned_alloc(PAGE, (size / PAGE + 1) * PAGE);
    require(memory, "out of memory");
    return memory;
}

static char *read_file(const char *path, size_t *out_size)
{
    FILE *file = fopen(path, "rb");
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    require(size > 0 && fseek(file, 0, SEEK_SET) == 0, "cannot open the program's file");
    *out_size = (size_t)size;
    char *bytes = allocate(*out_size);
    require(fread(bytes, *out_size, 1, file) == 1, "cannot read the program's file");
    fclose(file);
    return bytes;
}

static cl_program load_program(const session *self, const char *path)
{
    size_t size = 0;
    char *bytes = read_file(path, &size);
    const char *suffix = strrchr(path, '.');
    cl_int status = CL_SUCCESS;
    cl_program program = NULL;
    if (suffix && strcmp(suffix, ".cl") == 0) {
        const char *source = bytes;
        program = clCreateProgramWithSource(self->context, 1, &source, &size, &status);
    } else {
        const size_t sizes[MAX_DEVICES] = {size, size};
        const unsigned char *binaries[MAX_DEVICES] = {(void *)bytes, (void *)bytes};
        program = clCreateProgramWithBinary(self->context, self->device_count, self->devices, sizes,
                                            binaries, NULL, &status);
    }
    free(bytes);
    check_status(status, "creating the program");
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    return program;
}

session session_open(const char *program_path, bool kernels_run)
{
    session self = {.kernels_run = kernels_run, .opened_at = now()};
    CHECK(clGetPlatformIDs(1, &self.platform, NULL));
    CHECK(clGetDeviceIDs(self.platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, self.devices,
                         &self.device_count));
    if (self.device_count > MAX_DEVICES)
        self.device_count = MAX_DEVICES;
    cl_int status = CL_SUCCESS;
    self.context = clCreateContext(NULL, self.device_count, self.devices, NULL, NULL, &status);
    check_status(status, "clCreateContext");
    self.program = load_program(&self, program_path);
    self.queue = session_queue(&self, 0, 0);
    return self;
}

void session_save_binary(const session *self, const char *path)
{
    size_t sizes[MAX_DEVICES] = {0};
    CHECK(clGetProgramInfo(self->program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    unsigned char *binaries[MAX_DEVICES] = {allocate(sizes[0])};
    CHECK(clGetProgramInfo(self->program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    FILE *file = fopen(path, "wb");
    require(file && fwrite(binaries[0], sizes[0], 1, file) == 1 && fclose(file) == 0,
            "cannot write the binary");
    free(binaries[0]);
}

void session_extension(const session *self, const char *name, void *out_function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(self->platform, name);
    require(address, "this case needs an extension that the platform lacks");
    memcpy(out_function, &address, sizeof address);
}

cl_command_queue session_queue(const session *self, cl_uint device,
                               cl_command_queue_properties properties)
{
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
    cl_int status = CL_SUCCESS;
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(self->context, self->devices[device], list, &status);
    check_status(status, "clCreateCommandQueueWithProperties");
    return queue;
}

cl_kernel session_kernel(const session *self, const char *name)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(self->program, name, &status);
    check_status(status, "clCreateKernel");
    return kernel;
}

cl_mem session_buffer(const session *self, size_t size, const void *contents)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(self->context, CL_MEM_READ_WRITE, size, NULL, &status);
    check_status(status, "clCreateBuffer");
    if (contents)
        CHECK(clEnqueueWriteBuffer(self->queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL));
    return buffer;
}

cl_event session_user_event(const session *self)
{
    cl_int status = CL_SUCCESS;
    cl_event event = clCreateUserEvent(self->context, &status);
    check_status(status, "clCreateUserEvent");
    return event;
}

void session_read(const session *self, cl_mem buffer, size_t size, void *out_contents)
{
    CHECK(clEnqueueReadBuffer(self->queue, buffer, CL_TRUE, 0, size, out_contents, 0, NULL, NULL));
}

void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    CHECK(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer));
}

void enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *out_event)
{
    const size_t one = 1;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, after ? 1 : 0,
                                 after ? &after : NULL, out_event));
}

void retire(cl_event event)
{
    cl_int status = CL_QUEUED;
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    require(status == CL_COMPLETE, "a command did not complete");
    CHECK(clReleaseEvent(event));
}
