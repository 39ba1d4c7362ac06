#include "acl_host_pipe.h"

#include "acl_context.h"
#include "acl_device.h"
#include "acl_process.h"

#include <inttypes.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Packets on the host: a mapping, or a write that could not be sent at once. */
typedef struct batch {
    acl_list link;
    size_t size;
    size_t unmapped;
    size_t sent;
    alignas(max_align_t) unsigned char bytes[];
} batch;

typedef struct acl_host_pipe {
    cl_uint packet_size;
    cl_uint max_packets;
    bool host_writes;
    acl_tenant *_Atomic tenant; /* set once, under the locks of the device and the pipe */
    acl_list link;              /* among the device's pipes, under its lock */

    pthread_mutex_t lock; /* after the device's; guards the rest */
    char *channel;        /* NULL until bound */
    size_t index;
    acl_list batches; /* oldest first */
    size_t held;      /* bytes of them that are not sent, or for a reader not unmapped */
} acl_host_pipe;

static size_t capacity_of(const acl_host_pipe *pipe)
{
    return (size_t)pipe->packet_size * pipe->max_packets;
}

cl_int acl_host_pipe_create(acl_context *context, cl_mem_flags flags, cl_uint packet_size,
                            cl_uint max_packets, acl_mem **out_mem)
{
    acl_host_pipe *pipe = calloc(1, sizeof *pipe);
    acl_mem *mem =
        pipe ? acl_mem_allocate(context, ACL_MEM_PIPE, flags, (size_t)packet_size * max_packets)
             : NULL;
    if (!mem) {
        free(pipe);
        return acl_fail(context, CL_OUT_OF_HOST_MEMORY, "out of memory for a pipe");
    }
    pipe->packet_size = packet_size;
    pipe->max_packets = max_packets;
    pipe->host_writes = (flags & CL_MEM_HOST_WRITE_ONLY) != 0;
    pthread_mutex_init(&pipe->lock, NULL);
    acl_list_init(&pipe->link);
    acl_list_init(&pipe->batches);
    mem->pipe = pipe;
    *out_mem = mem;
    return CL_SUCCESS;
}

void acl_host_pipe_destroy(acl_mem *mem)
{
    acl_host_pipe *pipe = mem->pipe;
    acl_tenant *tenant = pipe->tenant;
    if (tenant) {
        acl_device_lock(tenant->device);
        acl_list_remove(&pipe->link);
        if (acl_scheduler_can_reach(tenant->device, tenant))
            acl_board_close_packets(tenant->device->board, pipe->index);
        acl_device_unlock(tenant->device);
        acl_tenant_release(tenant);
    }
    for (acl_list *link; (link = acl_list_pop(&pipe->batches));)
        free(ACL_CONTAINER(link, batch, link));
    pthread_mutex_destroy(&pipe->lock);
    free(pipe->channel);
    free(pipe);
}

cl_uint acl_host_pipe_packet_size(const acl_mem *mem)
{
    return mem->pipe->packet_size;
}

cl_uint acl_host_pipe_max_packets(const acl_mem *mem)
{
    return mem->pipe->max_packets;
}

/* Binding */

static cl_int bind(acl_host_pipe *pipe, const acl_design_legacy_pipe *channel, acl_error *error)
{
    if (pipe->channel) {
        acl_error_set(error, "it is bound to channel %s already", pipe->channel);
    } else if (pipe->host_writes != channel->host_to_device) {
        acl_error_set(error, "the channel goes the other way");
    } else if (pipe->packet_size != channel->width) {
        acl_error_set(error, "the channel's packets are %" PRIu32 " bytes, not %u", channel->width,
                      pipe->packet_size);
        return CL_INVALID_ARG_SIZE;
    } else if (pipe->max_packets > channel->max_depth) {
        acl_error_set(error, "the channel holds at most %" PRIu32 " packets, not %u",
                      channel->max_depth, pipe->max_packets);
    } else {
        pipe->channel = strdup(channel->name);
        acl_error_set(error, "out of host memory");
        return pipe->channel ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    }
    return CL_INVALID_ARG_VALUE;
}

cl_int acl_host_pipe_bind(acl_mem *mem, const acl_design_legacy_pipe *channel)
{
    acl_error error;
    pthread_mutex_lock(&mem->pipe->lock);
    const cl_int status = bind(mem->pipe, channel, &error);
    pthread_mutex_unlock(&mem->pipe->lock);
    if (status != CL_SUCCESS)
        acl_fail(mem->context, status, "cannot bind a pipe to channel %s: %s", channel->name,
                 error.text);
    return status;
}

cl_int acl_host_pipe_connect(acl_mem *mem, acl_tenant *tenant, acl_error *error)
{
    acl_host_pipe *pipe = mem->pipe;
    acl_device_lock(tenant->device);
    pthread_mutex_lock(&pipe->lock);
    const acl_design_legacy_pipe *channel =
        acl_design_find_legacy_pipe(tenant->design, pipe->channel);
    if (!pipe->tenant && channel) {
        pipe->index = (size_t)(channel - tenant->design->legacy_pipes);
        pipe->tenant = acl_tenant_retain(tenant);
        acl_list_append(&tenant->device->host_pipes, &pipe->link);
        tenant->device->scheduler.pipes_unflushed = true;
    }
    pthread_mutex_unlock(&pipe->lock);
    acl_device_unlock(tenant->device);
    if (pipe->tenant == tenant)
        return CL_SUCCESS;
    acl_error_set(error, "its pipe is in use on another device");
    return CL_INVALID_KERNEL_ARGS;
}

/* Moving packets, under the pipe's lock and, if `device` is given, under that one's too */

static bool move(acl_host_pipe *pipe, acl_device *device, void *data, size_t size,
                 size_t *out_moved, acl_error *error)
{
    *out_moved = 0;
    return !device || !acl_scheduler_can_reach(device, pipe->tenant) ||
           acl_board_move_packets(device->board, pipe->index, capacity_of(pipe), data, size,
                                  out_moved, error) != ACL_BOARD_FAILED;
}

static batch *oldest_batch(const acl_host_pipe *pipe)
{
    return acl_list_empty(&pipe->batches) ? NULL : ACL_CONTAINER(pipe->batches.next, batch, link);
}

static size_t sendable(const acl_host_pipe *pipe)
{
    const batch *oldest = pipe->host_writes ? oldest_batch(pipe) : NULL;
    return oldest ? (oldest->unmapped - oldest->sent) / pipe->packet_size * pipe->packet_size : 0;
}

static bool send_held(acl_host_pipe *pipe, acl_device *device, acl_error *error)
{
    for (size_t moved = 1; moved > 0 && sendable(pipe) > 0;) {
        batch *oldest = oldest_batch(pipe);
        if (!move(pipe, device, oldest->bytes + oldest->sent, sendable(pipe), &moved, error))
            return false;
        pipe->held -= moved;
        oldest->sent += moved;
        if (oldest->sent == oldest->size)
            free(ACL_CONTAINER(acl_list_pop(&pipe->batches), batch, link));
    }
    return true;
}

bool acl_host_pipes_flush(acl_device *device)
{
    bool unfinished = device->scheduler.kernels_offline || device->scheduler.reset_wanted;
    ACL_LIST_FOR_EACH (link, &device->host_pipes) {
        acl_host_pipe *pipe = ACL_CONTAINER(link, acl_host_pipe, link);
        size_t none = 0;
        pthread_mutex_lock(&pipe->lock);
        /* The application's next call meets a failure again, and reports it. */
        if (move(pipe, device, NULL, 0, &none, NULL) && send_held(pipe, device, NULL))
            unfinished |= sendable(pipe) > 0 && acl_scheduler_can_reach(device, pipe->tenant);
        pthread_mutex_unlock(&pipe->lock);
    }
    return unfinished;
}

static void hold(acl_host_pipe *pipe, batch *packets, size_t size, size_t unmapped)
{
    *packets = (batch){.size = size, .unmapped = unmapped};
    acl_list_append(&pipe->batches, &packets->link);
    pipe->held += size;
}

/* The application's calls */

typedef struct pipe_call {
    acl_host_pipe *pipe;
    acl_device *device; /* NULL until the pipe is connected */
    void *data;
    const void *packet; /* to write */
    size_t size;
    acl_error error; /* empty if the pipe is only full or empty */
} pipe_call;

static cl_int refuse(pipe_call *call, cl_int code, const char *why)
{
    acl_error_set(&call->error, "%s", why);
    return code;
}

static cl_int read_packet(pipe_call *call)
{
    acl_host_pipe *pipe = call->pipe;
    if (pipe->host_writes)
        return refuse(call, CL_INVALID_MEM_OBJECT, "the host can only write it");
    if (!move(pipe, call->device, call->data, pipe->packet_size, &call->size, &call->error))
        return CL_OUT_OF_RESOURCES;
    return call->size ? CL_SUCCESS : CL_PIPE_EMPTY;
}

static cl_int write_packet(pipe_call *call)
{
    acl_host_pipe *pipe = call->pipe;
    if (!pipe->host_writes)
        return refuse(call, CL_INVALID_MEM_OBJECT, "the host can only read it");
    if (call->device && acl_scheduler_can_reach(call->device, pipe->tenant) &&
        !oldest_batch(pipe)) {
        /* The board only reads it. */
        memcpy(&call->data, &call->packet, sizeof call->data);
        if (!move(pipe, call->device, call->data, pipe->packet_size, &call->size, &call->error))
            return CL_OUT_OF_RESOURCES;
        return call->size ? CL_SUCCESS : CL_PIPE_FULL;
    }
    if (capacity_of(pipe) - pipe->held < pipe->packet_size)
        return CL_PIPE_FULL;
    batch *packets = malloc(sizeof *packets + pipe->packet_size);
    if (!packets)
        return refuse(call, CL_OUT_OF_HOST_MEMORY, "out of host memory");
    hold(pipe, packets, pipe->packet_size, pipe->packet_size);
    memcpy(packets->bytes, call->packet, pipe->packet_size);
    return CL_SUCCESS;
}

static cl_int map_packets(pipe_call *call)
{
    acl_host_pipe *pipe = call->pipe;
    if (call->size > 0 && call->size < pipe->packet_size)
        return refuse(call, CL_INVALID_VALUE, "a mapping needs room for at least one packet");
    const size_t room = capacity_of(pipe) - pipe->held;
    size_t size = call->size > 0 && call->size < room ? call->size : room;
    size -= size % pipe->packet_size;
    batch *packets = malloc(sizeof *packets + size);
    if (!packets)
        return refuse(call, CL_OUT_OF_HOST_MEMORY, "out of host memory");
    if ((!pipe->host_writes &&
         !move(pipe, call->device, packets->bytes, size, &size, &call->error)) ||
        size == 0) {
        free(packets);
        return CL_OUT_OF_RESOURCES;
    }
    hold(pipe, packets, size, 0);
    call->data = packets->bytes;
    call->size = size;
    return CL_SUCCESS;
}

static cl_int unmap_packets(pipe_call *call)
{
    acl_host_pipe *pipe = call->pipe;
    ACL_LIST_FOR_EACH (link, &pipe->batches) {
        batch *packets = ACL_CONTAINER(link, batch, link);
        if (packets->bytes != call->data || packets->unmapped == packets->size)
            continue;
        if (call->size > packets->size - packets->unmapped)
            return refuse(call, CL_INVALID_VALUE, "that is more than is left of the mapping");
        packets->unmapped += call->size;
        if (pipe->host_writes)
            return send_held(pipe, call->device, &call->error) ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
        pipe->held -= call->size;
        if (packets->unmapped == packets->size) {
            acl_list_remove(link);
            free(packets);
        }
        return CL_SUCCESS;
    }
    return refuse(call, CL_INVALID_VALUE, "the pointer is not mapped from it");
}

/* Applications poll pipes, so each call also lets the queues make progress. */
static void lock_for(acl_context *context, pipe_call *call)
{
    for (size_t i = 0; i < context->device_count; i++)
        acl_progress_poke(context->devices[i]);
    pthread_mutex_lock(&call->pipe->lock);
    const acl_tenant *tenant = call->pipe->tenant;
    if (!tenant)
        return;
    pthread_mutex_unlock(&call->pipe->lock);
    call->device = tenant->device;
    acl_device_lock(call->device);
    pthread_mutex_lock(&call->pipe->lock);
}

static cl_int perform(acl_mem *mem, cl_int (*action)(pipe_call *), pipe_call *call)
{
    if (acl_process_is_forked())
        return acl_fail(mem->context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_host_pipe *pipe = mem->pipe;
    call->pipe = pipe;
    lock_for(mem->context, call);
    cl_int status = CL_OUT_OF_RESOURCES;
    if (!pipe->channel)
        status = refuse(call, CL_INVALID_KERNEL, "it is not yet an argument of any kernel");
    else if (send_held(pipe, call->device, &call->error))
        status = action(call);
    const bool has_more = sendable(pipe) > 0;
    pthread_mutex_unlock(&pipe->lock);
    if (call->device) {
        call->device->scheduler.pipes_unflushed |= has_more;
        acl_device_unlock(call->device);
    }
    if (status != CL_SUCCESS && *call->error.text)
        acl_fail(mem->context, status, "host pipe: %s", call->error.text);
    return status;
}

cl_int acl_host_pipe_read(acl_mem *mem, void *packet)
{
    pipe_call call = {.data = packet};
    return perform(mem, read_packet, &call);
}

cl_int acl_host_pipe_write(acl_mem *mem, const void *packet)
{
    pipe_call call = {.packet = packet};
    return perform(mem, write_packet, &call);
}

cl_int acl_host_pipe_map(acl_mem *mem, size_t requested, size_t *out_size, void **out_pointer)
{
    pipe_call call = {.size = requested};
    const cl_int status = perform(mem, map_packets, &call);
    *out_size = status == CL_SUCCESS ? call.size : 0;
    *out_pointer = call.data;
    return status;
}

cl_int acl_host_pipe_unmap(acl_mem *mem, void *pointer, size_t size, size_t *out_size)
{
    pipe_call call = {.data = pointer, .size = size};
    const cl_int status = perform(mem, unmap_packets, &call);
    *out_size = status == CL_SUCCESS ? size : 0;
    return status;
}
