/* The set-up that every example needs. On any error these print it and exit. */
#ifndef EXAMPLE_HOST_H
#define EXAMPLE_HOST_H

#include <CL/cl.h>

#define CHECK(call) host_check(call, #call)

typedef struct host {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_program program;
} host;

void host_check(cl_int status, const char *what);

/* The caller frees the bytes. */
unsigned char *host_read_file(const char *path, size_t *out_size);

/* Opens the first device of the FPGA platform and loads the image. */
host host_open(const char *image_path);
void host_close(host *self);
/* Loads a further image, which the caller releases. */
cl_program host_load(const host *self, const char *image_path);

cl_command_queue host_queue(const host *self, cl_command_queue_properties properties);
cl_kernel host_kernel(const host *self, const char *name);
/* `contents` may be NULL. */
cl_mem host_buffer(const host *self, size_t size, void *contents);
void host_enqueue_task(cl_command_queue queue, cl_kernel kernel);

/* Stores an extension's address in the function pointer that `out_function` points to. */
void host_extension(const host *self, const char *name, void *out_function);

#endif
