#include "acl_event.h"

#include "acl_command.h"
#include "acl_context.h"
#include "acl_device.h"
#include "acl_process.h"
#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

typedef struct acl_event_listener {
    acl_task task;
    struct acl_event_listener *next;
    acl_event *event;
    cl_int status; /* awaited; then the one to report */
    acl_event_callback callback;
    void *data;
} acl_event_listener;

acl_event *acl_event_allocate(acl_context *context, acl_device *device, acl_queue *queue,
                              size_t payload_size, size_t edge_count)
{
    const uint64_t padded_payload = ((uint64_t)payload_size + 7) & ~UINT64_C(7);
    const uint64_t size =
        sizeof(acl_event) + padded_payload + (uint64_t)edge_count * sizeof(acl_edge);
    acl_event *event = size <= UINT32_MAX ? acl_pool_take(&device->event_pool, (size_t)size) : NULL;
    if (!event)
        return NULL;
    memset(event, 0, sizeof *event);
    acl_object_init(&event->object, ACL_KIND_EVENT);
    atomic_store_explicit(&event->object.handles, 0, memory_order_relaxed);
    /* A queue holds its context. */
    acl_object_retain(queue ? &queue->object : &context->object);
    event->context = context;
    event->queue = queue;
    event->device = device;
    atomic_init(&event->status, CL_QUEUED);
    acl_list_init(&event->dependents);
    acl_list_init(&event->stage_link);
    acl_device_op_init(&event->op, ACL_DEVICE_OP_HOST, event);
    event->size = (uint32_t)size;
    event->edge_count = (uint32_t)edge_count;
    return event;
}

void acl_event_give_handle(acl_event *event)
{
    atomic_store_explicit(&event->object.handles, 1, memory_order_relaxed);
    atomic_store_explicit(&event->object.references, 2, memory_order_relaxed);
}

static void free_event(acl_event *event)
{
    acl_object_retire(&event->object);
    acl_pool_give(&event->device->event_pool, event, event->size);
}

/* Nobody can set this user event any more, so the commands that wait for it would wait for ever. */
static void abandon(acl_event *event)
{
    acl_device_lock(event->device);
    if (!acl_list_empty(&event->dependents))
        acl_fail_later(event->context, event->device,
                       "a user event was released before its status was set");
    acl_edges_resolve(event, true);
    acl_device_unlock(event->device);
    while (event->listeners) {
        acl_event_listener *listener = event->listeners;
        event->listeners = listener->next;
        free(listener);
    }
}

void acl_event_release(acl_event *event)
{
    if (!event || acl_process_is_forked() || !acl_object_drop(&event->object))
        return;
    acl_context *context = event->context;
    acl_queue *queue = event->queue;
    if (event->type == CL_COMMAND_USER && !event->user_status_set)
        abandon(event);
    free_event(event);
    if (queue)
        acl_queue_release(queue);
    else
        acl_context_release(context);
}

void acl_event_release_quietly(acl_event *event)
{
    if (!acl_object_drop(&event->object))
        return;
    acl_context *context = event->context;
    acl_queue *queue = event->queue;
    free_event(event);
    if (queue)
        acl_queue_release_quietly(queue);
    else
        acl_context_release_quietly(context);
}

/* Status and callbacks */

static void run_listener(acl_task *task)
{
    acl_event_listener *listener = ACL_CONTAINER(task, acl_event_listener, task);
    listener->callback(listener->event, listener->status, listener->data);
    acl_event_release(listener->event);
    free(listener);
}

/* Unlinks the first listener if `status` makes it due. */
static acl_event_listener *take_due_listener(acl_event *event, cl_int status)
{
    acl_event_listener *listener = event->listeners;
    if (!listener || listener->status < status)
        return NULL;
    event->listeners = listener->next;
    if (status < 0)
        listener->status = status;
    acl_object_retain(&event->object);
    return listener;
}

/* A stage that was skipped gets the time of the one that was reached. */
static void record_times(acl_event *event, cl_int status)
{
    const int last = status < 0 ? ACL_TIME_ENDED : CL_QUEUED - status;
    const bool start_known = status == CL_RUNNING && event->op.started_at;
    const uint64_t now = start_known ? event->op.started_at : acl_now();
    for (int stage = ACL_TIME_SUBMITTED; stage <= last; stage++) {
        if (!event->times[stage])
            event->times[stage] = now;
    }
}

void acl_event_set_status(acl_event *event, cl_int status)
{
    if (event->timed)
        record_times(event, status);
    atomic_store_explicit(&event->status, status, memory_order_release);
    for (acl_event_listener *due; (due = take_due_listener(event, status));)
        acl_task_post(&event->device->tasks, &due->task);
}

/* Keeps the listeners in the order in which they fall due. */
static void insert_listener(acl_event *event, acl_event_listener *listener)
{
    acl_event_listener **place = &event->listeners;
    while (*place && (*place)->status >= listener->status)
        place = &(*place)->next;
    listener->next = *place;
    *place = listener;
}

cl_int acl_event_add_callback(acl_event *event, cl_int status, acl_event_callback callback,
                              void *data)
{
    if (acl_process_is_forked())
        return acl_fail(event->context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_event_listener *listener = malloc(sizeof *listener);
    if (!listener)
        return acl_fail(event->context, CL_OUT_OF_HOST_MEMORY, "out of memory for a callback");
    *listener = (acl_event_listener){.task.run = run_listener,
                                     .event = event,
                                     .status = status,
                                     .callback = callback,
                                     .data = data};
    acl_device *device = event->device;
    acl_device_lock(device);
    const cl_int current = acl_event_status(event);
    if (current > status)
        insert_listener(event, listener);
    acl_device_unlock(device);
    if (current <= status) {
        free(listener);
        callback(event, current < 0 ? current : status, data);
    }
    return CL_SUCCESS;
}

/* User events */

cl_int acl_event_create_user(acl_context *context, acl_event **out_event)
{
    if (acl_process_is_forked())
        return acl_fail(context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_event *event = acl_event_allocate(context, context->devices[0], NULL, 0, 0);
    if (!event)
        return acl_fail(context, CL_OUT_OF_HOST_MEMORY, "out of memory for an event");
    event->type = CL_COMMAND_USER;
    atomic_store(&event->status, CL_SUBMITTED);
    atomic_store(&event->object.handles, 1);
    *out_event = event;
    return CL_SUCCESS;
}

cl_int acl_event_set_user_status(acl_event *event, cl_int status)
{
    acl_device *device = event->device;
    if (acl_process_is_forked())
        return acl_fail(event->context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_device_lock(device);
    if (event->user_status_set) {
        acl_device_unlock(device);
        return acl_fail(event->context, CL_INVALID_OPERATION, "the event's status is already set");
    }
    acl_list due;
    acl_list_init(&due);
    for (acl_event_listener *listener; (listener = take_due_listener(event, status));)
        acl_list_append(&due, &listener->task.link);
    event->user_status_set = true;
    acl_event_set_status(event, status);
    acl_edges_resolve(event, status < 0);
    if (event->watched)
        acl_progress_announce(device);
    acl_device_unlock(device);

    for (acl_list *link; (link = acl_list_pop(&due));)
        run_listener(ACL_CONTAINER(link, acl_task, link));
    return CL_SUCCESS;
}

/* Waiting */

cl_int acl_event_poll(acl_event *event)
{
    if (acl_event_status(event) > CL_COMPLETE && event->queue)
        acl_progress_poke(event->device);
    return acl_event_status(event);
}

cl_int acl_events_wait(const cl_event *events, cl_uint count)
{
    if (acl_process_is_forked())
        return acl_fail(events[0]->context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    bool failed = false;
    for (cl_uint i = 0; i < count; i++) {
        acl_device *device = events[i]->device;
        acl_device_lock(device);
        acl_progress_await_event(events[i]);
        failed |= acl_event_status(events[i]) < 0;
        acl_device_unlock(device);
        acl_task_runner_settle(&device->tasks);
    }
    return failed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
}
