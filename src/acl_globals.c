#include "acl_globals.h"

#include "acl_command.h"
#include "acl_context.h"
#include "acl_device.h"
#include "acl_program.h"
#include "acl_transfer.h"
#include "base/log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct global_job {
    size_t index;
    size_t offset;
    size_t size;
    void *data;
} global_job;

static bool permits(const acl_design_global *global, bool write)
{
    return global->host_access == ACL_HOST_ACCESS_READ_WRITE ||
           global->host_access == (write ? ACL_HOST_ACCESS_WRITE : ACL_HOST_ACCESS_READ);
}

/* The host's access */

static void remember_pointer(acl_event *event, const global_job *job)
{
    uintptr_t value = 0;
    acl_mem *allocation = NULL;
    if (job->offset >= sizeof value)
        return;
    if (job->offset == 0 && job->size == sizeof value) {
        const void *pointer = NULL;
        memcpy(&pointer, job->data, sizeof pointer);
        allocation = acl_usm_find(event->context, pointer);
        value = (uintptr_t)pointer;
    }
    acl_saved_global *saved = &event->tenant->saved_globals[job->index];
    pthread_mutex_lock(&event->device->tenants_lock);
    acl_mem_stop_observing(saved->allocation);
    saved->allocation = allocation ? acl_mem_observe(allocation) : NULL;
    saved->pointer = value;
    pthread_mutex_unlock(&event->device->tenants_lock);
    acl_mem_release_quietly(allocation);
}

static const char *global_name(acl_event *event)
{
    const global_job *job = acl_event_payload(event);
    return event->tenant->design->globals[job->index].name;
}

static size_t access_size(acl_event *event)
{
    const global_job *job = acl_event_payload(event);
    return job->size;
}

static bool access_has_work(acl_event *event)
{
    return access_size(event) > 0;
}

static cl_int run_access(acl_event *event, const acl_device_op *op, acl_error *error)
{
    const global_job *job = acl_event_payload(event);
    acl_board *board = event->device->board;
    const bool write = op->kind == ACL_DEVICE_OP_GLOBAL_WRITE;
    if (write ? !acl_board_write_global(board, job->index, job->offset, job->data, job->size, error)
              : !acl_board_read_global(board, job->index, job->offset, job->data, job->size, error))
        return CL_OUT_OF_RESOURCES;
    if (write)
        remember_pointer(event, job);
    return CL_SUCCESS;
}

static cl_int check_access(const acl_tenant *tenant, const acl_global_access *access,
                           size_t *out_index, acl_error *error)
{
    if (!tenant) {
        acl_error_set(error, "the program has no executable for the queue's device");
        return CL_INVALID_PROGRAM_EXECUTABLE;
    }
    const acl_design_global *global = acl_design_find_global(tenant->design, access->name);
    if (!global) {
        acl_error_set(error, "the program has none of that name");
        return CL_INVALID_ARG_VALUE;
    }
    if (!permits(global, access->write)) {
        acl_error_set(error, "its host_access is %s, so the host cannot %s it",
                      acl_host_access_name(global->host_access), access->write ? "write" : "read");
        return CL_INVALID_OPERATION;
    }
    if (access->offset > global->size || access->size > global->size - access->offset) {
        acl_error_set(error, "%zu bytes at offset %zu do not lie within its %" PRIu32 " bytes",
                      access->size, access->offset, global->size);
        return CL_INVALID_VALUE;
    }
    if (acl_usm_is_device_pointer(access->data)) {
        acl_error_set(error, "the data must be in memory that the host can reach");
        return CL_INVALID_VALUE;
    }
    *out_index = (size_t)(global - tenant->design->globals);
    return acl_board_can_reach_global(tenant->device->board, tenant->design, *out_index, error)
               ? CL_SUCCESS
               : CL_INVALID_OPERATION;
}

cl_int acl_enqueue_global_access(const acl_enqueue *request, const acl_global_access *access)
{
    static const acl_command command = {.use = ACL_USE_ACCESS,
                                        .has_work = access_has_work,
                                        .run = run_access,
                                        .subject = global_name,
                                        .size = access_size};
    acl_tenant *tenant = acl_program_retain_tenant(access->program, request->queue->device);
    global_job job = {0, access->offset, access->size, access->data};
    acl_event *event = NULL;
    acl_error error;
    cl_int status = check_access(tenant, access, &job.index, &error);
    if (status != CL_SUCCESS)
        acl_fail(request->queue->context, status, "device global %s: %s", access->name, error.text);
    else
        status = acl_command_create(request, &command,
                                    access->write ? ACL_DEVICE_OP_GLOBAL_WRITE
                                                  : ACL_DEVICE_OP_GLOBAL_READ,
                                    sizeof job, &event);
    if (status != CL_SUCCESS) {
        acl_tenant_release(tenant);
        return status;
    }
    event->tenant = tenant;
    *(global_job *)acl_event_payload(event) = job;
    acl_transfer_rate(event, job.size);
    return acl_command_submit(request, event);
}

/* Across programming */

static void drop_values(acl_tenant *tenant)
{
    for (size_t i = 0; i < tenant->design->global_count; i++) {
        free(tenant->saved_globals[i].value);
        tenant->saved_globals[i].value = NULL;
    }
}

static bool save_value(acl_tenant *tenant, size_t index, acl_error *error)
{
    const acl_design_global *global = &tenant->design->globals[index];
    void *value = malloc((size_t)global->size + 1);
    tenant->saved_globals[index].value = value;
    if (!value)
        acl_error_set(error, "out of host memory");
    else if (acl_board_read_global(tenant->device->board, index, 0, value, global->size, error))
        return true;
    return acl_error_prefix(error, "cannot save device global %s", global->name);
}

static bool holds_live_pointer(const acl_saved_global *saved)
{
    return saved->allocation && !atomic_load(&saved->allocation->freed);
}

bool acl_globals_save(acl_tenant *tenant, bool preserve, acl_error *error)
{
    const acl_device *device = tenant->device;
    drop_values(tenant);
    for (size_t i = 0; i < tenant->design->global_count; i++) {
        const acl_design_global *global = &tenant->design->globals[i];
        if (!preserve || global->host_access != ACL_HOST_ACCESS_READ_WRITE ||
            !acl_board_can_reach_global(device->board, tenant->design, i, NULL)) {
            if (holds_live_pointer(&tenant->saved_globals[i]))
                continue;
            acl_debug("%s: the value of device global %s is lost, as its image leaves the board%s",
                      device->identity->name, global->name,
                      preserve ? " and the host cannot both read and write it" : "");
        } else if (!save_value(tenant, i, error)) {
            drop_values(tenant);
            return false;
        }
    }
    return true;
}

static bool restore_pointer(const acl_tenant *tenant, size_t index, acl_error *error)
{
    const acl_saved_global *saved = &tenant->saved_globals[index];
    if (!holds_live_pointer(saved))
        return true;
    const uintptr_t pointer = (uintptr_t)saved->pointer;
    return acl_board_write_global(tenant->device->board, index, 0, &pointer, sizeof pointer, error);
}

static bool restore_value(const acl_tenant *tenant, size_t index, acl_error *error)
{
    const acl_saved_global *saved = &tenant->saved_globals[index];
    acl_board *board = tenant->device->board;
    if (saved->value)
        return acl_board_write_global(board, index, 0, saved->value,
                                      tenant->design->globals[index].size, error);
    return restore_pointer(tenant, index, error);
}

bool acl_globals_restore(acl_tenant *tenant, acl_error *error)
{
    for (size_t i = 0; i < tenant->design->global_count; i++) {
        if (!restore_value(tenant, i, error))
            return acl_error_prefix(error, "cannot restore device global %s",
                                    tenant->design->globals[i].name);
    }
    drop_values(tenant);
    return true;
}

bool acl_globals_restore_after_reset(acl_device *device, acl_error *error)
{
    acl_tenant *tenant = acl_tenant_find(device, device->residency.loaded.tenant_id);
    bool restored = true;
    for (size_t i = 0; tenant && restored && i < tenant->design->global_count; i++) {
        const acl_design_global *global = &tenant->design->globals[i];
        restored = acl_design_global_is_stateful(tenant->design, global) ||
                   restore_pointer(tenant, i, error) ||
                   acl_error_prefix(error, "cannot restore device global %s", global->name);
    }
    acl_tenant_release(tenant);
    return restored;
}

void acl_globals_forget(acl_tenant *tenant)
{
    drop_values(tenant);
    for (size_t i = 0; i < tenant->design->global_count; i++)
        acl_mem_stop_observing(tenant->saved_globals[i].allocation);
}
