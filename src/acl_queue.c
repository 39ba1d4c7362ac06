#include "acl_queue.h"

#include "acl_command.h"
#include "acl_context.h"
#include "acl_device.h"
#include "acl_process.h"
#include "base/memory.h"

#include <stdlib.h>

cl_int acl_queue_create(acl_context *context, acl_device *device,
                        cl_command_queue_properties properties,
                        const cl_queue_properties *property_list, size_t property_count,
                        acl_queue **out_queue)
{
    static atomic_uint last_id;
    acl_queue *queue = calloc(1, sizeof *queue);
    cl_queue_properties *list = acl_duplicate(property_list, property_count * sizeof *list);
    if (!queue || (!list && property_count > 0)) {
        free(queue);
        free(list);
        return acl_fail(context, CL_OUT_OF_HOST_MEMORY, "out of memory for a queue");
    }
    acl_object_init(&queue->object, ACL_KIND_QUEUE);
    acl_object_retain(&context->object);
    queue->context = context;
    queue->device = device;
    queue->id = atomic_fetch_add(&last_id, 1) + 1;
    atomic_init(&queue->properties, properties);
    queue->property_list = list;
    queue->property_count = property_count;
    acl_list_init(&queue->commands);
    *out_queue = queue;
    return CL_SUCCESS;
}

/* Returns the context, whose reference is now the caller's. */
static acl_context *destroy_queue(acl_queue *queue)
{
    acl_context *context = queue->context;
    acl_object_retire(&queue->object);
    free(queue->property_list);
    free(queue);
    return context;
}

void acl_queue_release(acl_queue *queue)
{
    if (queue && !acl_process_is_forked() && acl_object_drop(&queue->object))
        acl_context_release(destroy_queue(queue));
}

void acl_queue_release_quietly(acl_queue *queue)
{
    if (acl_object_drop(&queue->object))
        acl_context_release_quietly(destroy_queue(queue));
}

static bool has_drained(const acl_goal *goal, bool watch)
{
    const acl_list *commands = &goal->queue->commands;
    if (acl_list_empty(commands))
        return true;
    acl_event *oldest = ACL_CONTAINER(commands->next, acl_event, queue_link);
    acl_event *newest = ACL_CONTAINER(commands->previous, acl_event, queue_link);
    if (oldest->serial > goal->serial)
        return true;
    /* The newest is likely to be the last to end, which saves waking up for the others. */
    if (watch)
        (newest->serial <= goal->serial ? newest : oldest)->watched = true;
    return false;
}

/* Under the device's lock. */
static void drain(acl_queue *queue)
{
    const acl_goal goal = {.reached = has_drained, .queue = queue, .serial = queue->enqueued};
    acl_progress_await(queue->device, &goal);
}

cl_int acl_queue_set_properties(acl_queue *queue, cl_command_queue_properties properties)
{
    if (acl_process_is_forked())
        return acl_fail(queue->context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_device_lock(queue->device);
    if ((atomic_load(&queue->properties) ^ properties) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        drain(queue);
    atomic_store(&queue->properties, properties);
    acl_device_unlock(queue->device);
    return CL_SUCCESS;
}

cl_int acl_queue_flush(acl_queue *queue)
{
    /* Every command went to the scheduler when it was enqueued. */
    if (acl_process_is_forked())
        return acl_fail(queue->context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    return CL_SUCCESS;
}

cl_int acl_queue_finish(acl_queue *queue)
{
    acl_device *device = queue->device;
    if (acl_process_is_forked())
        return acl_fail(queue->context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_device_lock(device);
    drain(queue);
    const bool failed = queue->unreported_failure;
    queue->unreported_failure = false;
    acl_device_unlock(device);
    acl_task_runner_settle(&device->tasks);
    if (failed)
        return acl_fail(queue->context, CL_OUT_OF_RESOURCES, "a command on this queue failed");
    return CL_SUCCESS;
}

static cl_int enqueue_empty(const acl_enqueue *request, const acl_command *command)
{
    acl_event *event = NULL;
    const cl_int status = acl_command_create(request, command, ACL_DEVICE_OP_HOST, 0, &event);
    return status == CL_SUCCESS ? acl_command_submit(request, event) : status;
}

cl_int acl_enqueue_nothing(const acl_enqueue *request)
{
    static const acl_command nothing = {.use = ACL_USE_NONE};
    return enqueue_empty(request, &nothing);
}

cl_int acl_enqueue_marker(const acl_enqueue *request)
{
    static const acl_command marker = {.waits_for_all = true};
    return request->wait_count ? acl_enqueue_nothing(request) : enqueue_empty(request, &marker);
}

cl_int acl_enqueue_barrier(const acl_enqueue *request)
{
    static const acl_command for_all = {.waits_for_all = true, .is_barrier = true};
    static const acl_command for_list = {.is_barrier = true};
    return enqueue_empty(request, request->wait_count ? &for_list : &for_all);
}
