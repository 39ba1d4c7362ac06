#include "acl_command.h"

#include "acl_context.h"
#include "acl_device.h"
#include "acl_kernel_slot.h"
#include "acl_process.h"
#include "acl_trace.h"

bool acl_command_always(acl_event *event)
{
    (void)event;
    return true;
}

static bool has_ended(const acl_event *event)
{
    return acl_event_status(event) <= CL_COMPLETE;
}

cl_int acl_command_create(const acl_enqueue *request, const acl_command *command,
                          acl_device_op_kind kind, size_t payload_size, acl_event **out_event)
{
    acl_queue *queue = request->queue;
    if (acl_process_is_forked())
        return acl_fail(queue->context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    /* On an out-of-order queue, the last edge is for the barrier. */
    const size_t edge_count =
        (size_t)request->wait_count + acl_queue_has(queue, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    acl_event *event =
        acl_event_allocate(queue->context, queue->device, queue, payload_size, edge_count);
    if (!event)
        return acl_fail(queue->context, CL_OUT_OF_HOST_MEMORY, "out of memory for a command");
    event->command = command;
    event->type = request->type;
    event->op.kind = (uint8_t)kind;
    event->reported = request->blocking || request->out_event;
    event->profiled = acl_queue_has(queue, CL_QUEUE_PROFILING_ENABLE);
    event->timed = (event->profiled && request->out_event) || acl_tracing;
    if (event->timed)
        event->times[ACL_TIME_QUEUED] = acl_now();
    *out_event = event;
    return CL_SUCCESS;
}

static void drop_resources(acl_event *event)
{
    if (event->command->drop)
        event->command->drop(event);
    acl_tenant_release(event->tenant);
    event->tenant = NULL;
}

void acl_command_discard(acl_event *event)
{
    drop_resources(event);
    acl_event_release(event);
}

/* Linking */

/* Under the source's lock. False if there is nothing to wait for. */
static bool attach(acl_edge *edge, acl_event *source, acl_event *target, bool *failed)
{
    *edge = (acl_edge){.target = target};
    if (has_ended(source)) {
        *failed |= acl_event_status(source) < 0;
        return false;
    }
    edge->source = source->device == target->device ? source : NULL;
    acl_list_append(&source->dependents, &edge->link);
    return true;
}

/* Attaches the edges from this device's events, whose lock is held, or else from the others'.
 * Returns how many had nothing to wait for. */
static uint32_t attach_waits(const acl_enqueue *request, acl_event *event, bool local, bool *failed)
{
    uint32_t met = 0;
    for (cl_uint i = 0; i < request->wait_count; i++) {
        acl_event *source = request->waits[i];
        if ((source->device == event->device) != local)
            continue;
        if (!local)
            acl_device_lock(source->device);
        met += !attach(&acl_event_edges(event)[i], source, event, failed);
        if (!local)
            acl_device_unlock(source->device);
    }
    return met;
}

static void join_queue(acl_event *event, bool in_order)
{
    acl_queue *queue = event->queue;
    event->waits_for_turn =
        (in_order || event->command->waits_for_all) && !acl_list_empty(&queue->commands);
    event->unmet += event->waits_for_turn;
    event->serial = ++queue->enqueued;
    acl_list_append(&queue->commands, &event->queue_link);
    if (in_order)
        return;
    acl_edge *edge = &acl_event_edges(event)[event->edge_count - 1];
    *edge = (acl_edge){.target = event, .source = queue->barrier};
    if (queue->barrier) {
        acl_list_append(&queue->barrier->dependents, &edge->link);
        event->unmet++;
    }
    if (event->command->is_barrier)
        queue->barrier = event;
}

/* Returns with the device's lock held. */
static void link_command(const acl_enqueue *request, acl_event *event)
{
    bool failed = false;
    event->unmet = request->wait_count;
    uint32_t met = attach_waits(request, event, false, &failed);
    acl_device_lock(event->device);
    met += attach_waits(request, event, true, &failed);
    event->unmet -= met;
    event->cancelled |= failed;
    join_queue(event, event->edge_count == request->wait_count);
    if (event->unmet == 0 || event->cancelled)
        acl_command_make_ready(event);
    else if (event->op.kind == ACL_DEVICE_OP_KERNEL)
        acl_kernel_slot_offer(event);
}

/* What a blocking call returns. Under the device's lock. */
static cl_int outcome(acl_event *event, bool *earlier_failure)
{
    const cl_int status = acl_event_status(event);
    if (status == CL_COMPLETE) {
        *earlier_failure = event->queue->unreported_failure;
        event->queue->unreported_failure = false;
        return *earlier_failure ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    }
    return status == ACL_STATUS_GAVE_UP ? CL_OUT_OF_RESOURCES : status;
}

static cl_int submit_and_wait(const acl_enqueue *request, acl_event *event)
{
    acl_device *device = event->device;
    bool earlier_failure = false;
    acl_object_retain(&event->object);
    link_command(request, event);
    acl_progress_await_event(event);
    const cl_int status = outcome(event, &earlier_failure);
    acl_device_unlock(device);
    acl_task_runner_settle(&device->tasks);

    if (earlier_failure)
        acl_fail(event->context, status, "an earlier command on this queue failed");
    else if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        acl_fail(event->context, status, "an event that the command waits for has failed");
    if (status == CL_SUCCESS && request->out_event) {
        atomic_store(&event->object.handles, 1);
        *request->out_event = event;
    } else {
        acl_event_release(event);
    }
    return status;
}

cl_int acl_command_submit(const acl_enqueue *request, acl_event *event)
{
    if (request->blocking)
        return submit_and_wait(request, event);
    acl_device *device = event->device;
    if (request->out_event)
        acl_event_give_handle(event);
    link_command(request, event);
    /* Not earlier: applications pass one variable as both the wait list and the new event. */
    if (request->out_event)
        *request->out_event = event;
    acl_progress_begin(device, event);
    acl_device_unlock(device);
    return CL_SUCCESS;
}

/* Unlinking */

void acl_command_make_ready(acl_event *event)
{
    acl_scheduler *scheduler = &event->device->scheduler;
    if (acl_list_empty(&event->stage_link))
        acl_list_append(&scheduler->ready, &event->stage_link);
    scheduler->stirred = true;
}

static void reconsider(acl_event *event)
{
    const bool still_linking = event->serial == 0;
    if (still_linking || (event->follows_launch && !has_ended(event)))
        return;
    if (event->unmet == 0 || (event->cancelled && !has_ended(event)))
        acl_command_make_ready(event);
}

void acl_edge_deliver(acl_edge *edge)
{
    acl_event *target = edge->target;
    edge->source = NULL;
    target->unmet--;
    target->cancelled |= edge->failed;
    reconsider(target);
}

void acl_edges_resolve(acl_event *source, bool failed)
{
    while (!acl_list_empty(&source->dependents)) {
        acl_list *link = source->dependents.next;
        acl_edge *edge = ACL_CONTAINER(link, acl_edge, link);
        acl_list_prefetch_ahead(link, link);
        acl_list_prefetch_ahead(link, &edge->target->device);
        acl_list_prefetch_ahead(link, &edge->target->stage_link);
        acl_list_prefetch_ahead(link, &edge->target->unmet);
        acl_list_remove(link);
        edge->failed = failed;
        if (edge->target->device == source->device)
            acl_edge_deliver(edge);
        else
            acl_list_append(&source->device->scheduler.outbox, link);
    }
}

acl_event *acl_command_successor(const acl_event *event)
{
    if (!event->queue || event->queue_link.next == &event->queue->commands)
        return NULL;
    return ACL_CONTAINER(event->queue_link.next, acl_event, queue_link);
}

static void leave_queue(acl_event *event)
{
    acl_queue *queue = event->queue;
    acl_event *next = acl_command_successor(event);
    const bool was_first = queue->commands.next == &event->queue_link;
    if (next)
        acl_event_prefetch_ahead(event, &event->queue_link);
    acl_list_remove(&event->queue_link);
    if (queue->barrier == event)
        queue->barrier = NULL;
    if (was_first && next && next->waits_for_turn) {
        next->waits_for_turn = false;
        next->unmet--;
        reconsider(next);
    }
}

void acl_command_retire(acl_event *event)
{
    /* Only commands that were put behind a failed barrier are left. */
    acl_edges_resolve(event, false);
    if (event->queue)
        leave_queue(event);
    if (event->watched)
        acl_progress_announce(event->device);
    acl_event_release_quietly(event);
}

void acl_command_end(acl_event *event, cl_int status)
{
    acl_list_remove(&event->stage_link);
    if (acl_tracing && event->queue)
        acl_trace_command(event, event->command->subject ? event->command->subject(event) : NULL);
    drop_resources(event);
    acl_event_set_status(event, status);
    acl_edges_resolve(event, status < 0);
    event->device->progress.moves++;
    event->device->scheduler.stirred = true;
    if (event->unmet == 0)
        acl_command_retire(event);
    else if (event->watched)
        acl_progress_announce(event->device);
}

void acl_command_cancel(acl_event *event)
{
    /* The commands already behind it count on its results. Later ones start afresh. */
    acl_event *next = acl_command_successor(event);
    if (next && !acl_queue_has(event->queue, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
        next->cancelled = true;
        reconsider(next);
    }
    acl_command_end(event, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}
