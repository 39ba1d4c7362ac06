#include "acl_profiler.h"

#include "acl_context.h"
#include "acl_device.h"
#include "acl_kernel_slot.h"
#include "acl_launch.h"
#include "acl_process.h"
#include "acl_program.h"
#include "base/clock.h"
#include "base/log.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROFILE_FILE "profile.mon"
#define AUTORUN_KERNEL "Intel_Internal_Collect_Autorun_Profiling"

typedef struct record {
    const acl_device *device;
    unsigned queue;
    const char *name;
    uint64_t start;
    uint64_t end;
    const uint64_t *counters; /* NULL unless it is a kernel's */
    uint32_t counter_count;
} record;

/* A leaf. It keeps the lines of several devices whole. */
static pthread_mutex_t file_lock = PTHREAD_MUTEX_INITIALIZER;

static void print_record(FILE *file, const record *line)
{
    fprintf(file, "%u,%u,%s,%" PRIu64 ",%" PRIu64, line->device->index, line->queue, line->name,
            line->start, line->end);
    if (line->counters) {
        fprintf(file, ",%d,%" PRIu32, acl_board_profile_selector(line->device->board),
                line->counter_count);
        for (uint32_t i = 0; i < line->counter_count; i++)
            fprintf(file, ",%" PRIu64, line->counters[i]);
    }
    fputc('\n', file);
}

static bool append(const record *line, acl_error *error)
{
    pthread_mutex_lock(&file_lock);
    FILE *file = fopen(PROFILE_FILE, "ae");
    bool written = false;
    if (file) {
        print_record(file, line);
        written = !ferror(file);
        written = fclose(file) == 0 && written;
    }
    if (!written)
        acl_error_set(error, "cannot write " PROFILE_FILE ": %s", strerror(errno));
    pthread_mutex_unlock(&file_lock);
    return written;
}

static bool sample(const acl_kernel_slot *slot, bool on_demand, record line, acl_error *error)
{
    line.device = slot->tenant->device;
    line.name = slot->kernel->name;
    line.counter_count = slot->kernel->profile_words;
    uint64_t *counters = calloc((size_t)line.counter_count + 1, sizeof *counters);
    if (!counters)
        return acl_error_set(error, "out of host memory");
    line.counters = counters;
    const bool recorded =
        (line.counter_count == 0 ||
         acl_board_read_profile(line.device->board, slot->index, on_demand, counters, error)) &&
        append(&line, error);
    free(counters);
    return recorded;
}

void acl_profiler_record_launch(acl_event *event, bool ended)
{
    const acl_kernel_slot *slot = acl_launch_of(event)->slot;
    if (slot->kernel->profile_words == 0 && !event->device->scheduler.profiler_times_all)
        return;
    const record line = {
        .queue = event->queue->id, .start = event->op.started_at, .end = ended ? acl_now() : 0};
    acl_error error;
    if (sample(slot, false, line, &error))
        return;
    acl_error_prefix(&error, "cannot profile kernel %s", slot->kernel->name);
    acl_fail_later(event->context, event->device, error.text);
}

static const char *job_name(const acl_device_op *op)
{
    static const char *const names[ACL_DEVICE_OP_KINDS] = {
        [ACL_DEVICE_OP_READ] = ".mem_transfer_read",
        [ACL_DEVICE_OP_WRITE] = ".mem_transfer_write",
        [ACL_DEVICE_OP_COPY] = ".mem_transfer_copy",
        [ACL_DEVICE_OP_MIGRATION] = ".mem_migration",
        [ACL_DEVICE_OP_REPROGRAM] = ".reprogram",
        [ACL_DEVICE_OP_PIPE_READ] = ".hostpipe_read",
        [ACL_DEVICE_OP_PIPE_WRITE] = ".hostpipe_write",
        [ACL_DEVICE_OP_GLOBAL_READ] = ".device_global_read",
        [ACL_DEVICE_OP_GLOBAL_WRITE] = ".device_global_write",
    };
    return op->event && op->event->type == CL_COMMAND_MEMCPY_INTEL ? ".usm_memcpy"
                                                                   : names[op->kind];
}

void acl_profiler_record_job(const acl_device_op *op)
{
    const acl_event *event = op->event;
    if (!event || !job_name(op))
        return;
    const record line = {.device = event->device,
                         .queue = event->queue ? event->queue->id : 0,
                         .name = job_name(op),
                         .start = op->started_at,
                         .end = acl_now()};
    acl_error error;
    if (!append(&line, &error))
        acl_debug("%s", error.text);
}

/* On demand, under the device's lock */

static cl_int sample_now(const acl_kernel_slot *slot, record line, acl_error *error)
{
    if (slot->kernel->profile_words == 0) {
        acl_error_set(error, "kernel %s was compiled without profile counters", slot->kernel->name);
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    }
    if (!acl_scheduler_can_reach(slot->tenant->device, slot->tenant)) {
        acl_error_set(error, "the program's image is not on the board");
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    }
    return sample(slot, true, line, error) ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

cl_int acl_profiler_sample_event(acl_event *event)
{
    if (acl_process_is_forked())
        return acl_fail(event->context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_error error = {"the event is not that of a running kernel"};
    cl_int status = CL_INVALID_EVENT;
    acl_device_lock(event->device);
    if (event->queue && event->op.kind == ACL_DEVICE_OP_KERNEL &&
        acl_event_status(event) == CL_RUNNING) {
        const record line = {.queue = event->queue->id, .start = event->op.started_at};
        status = sample_now(acl_launch_of(event)->slot, line, &error);
    }
    acl_device_unlock(event->device);
    return status == CL_SUCCESS ? status : acl_fail(event->context, status, "%s", error.text);
}

cl_int acl_profiler_sample_autorun(acl_device *device, acl_program *program)
{
    acl_context *context = acl_program_context(program);
    if (acl_process_is_forked())
        return acl_fail(context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_tenant *tenant = acl_program_retain_tenant(program, device);
    if (!tenant)
        return acl_fail(context, CL_INVALID_PROGRAM_EXECUTABLE,
                        "the program has no executable for this device");
    const acl_design_kernel *kernel = acl_design_find_kernel(tenant->design, AUTORUN_KERNEL);
    acl_error error = {"the image has no profile counters for autorun kernels"};
    cl_int status = CL_INVALID_KERNEL_NAME;
    if (kernel) {
        acl_device_lock(device);
        const record line = {.start = device->residency.loaded_at, .end = acl_now()};
        status = sample_now(&tenant->slots[kernel - tenant->design->kernels], line, &error);
        acl_device_unlock(device);
    }
    acl_tenant_release(tenant);
    return status == CL_SUCCESS ? status : acl_fail(context, status, "%s", error.text);
}
