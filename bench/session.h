/* A context with the benchmark's program in it. On any error these print it and exit. Nothing is
 * released, because a process takes one measurement and ends. */
#ifndef BENCH_SESSION_H
#define BENCH_SESSION_H

#include <CL/cl.h>
#include <stdbool.h>

#define CHECK(call) check_status(call, #call)

enum {
    MAX_DEVICES = 2
};

typedef struct session {
    cl_platform_id platform;
    cl_device_id devices[MAX_DEVICES];
    cl_uint device_count;
    cl_context context;
    cl_program program;
    cl_command_queue queue; /* in order, on the first device */
    bool kernels_run;       /* false on a board whose kernels finish without running */
    double opened_at;       /* before the first OpenCL call */
} session;

void check_status(cl_int status, const char *what);
void require(bool condition, const char *problem);
void *allocate(size_t size);

/* Opens the first platform. A file whose name ends in .cl is source; any other is a binary. */
session session_open(const char *program_path, bool kernels_run);
void session_save_binary(const session *self, const char *path);
/* Stores the address of an extension function in a pointer of its type. */
void session_extension(const session *self, const char *name, void *out_function);

cl_command_queue session_queue(const session *self, cl_uint device,
                               cl_command_queue_properties properties);
cl_kernel session_kernel(const session *self, const char *name);
/* `contents` may be NULL. */
cl_mem session_buffer(const session *self, size_t size, const void *contents);
cl_event session_user_event(const session *self);
void session_read(const session *self, cl_mem buffer, size_t size, void *out_contents);

void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer);
/* Launches one work-item. `after` and `out_event` may be NULL. */
void enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *out_event);
/* Checks that the command has ended well, and releases its event. */
void retire(cl_event event);

#endif
