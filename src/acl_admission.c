#include "acl_admission.h"

#include "acl_command.h"
#include "acl_context.h"
#include "acl_device.h"
#include "acl_kernel_slot.h"

#include <stdlib.h>

/* How many commands for the planned image may go ahead of one that needs another. */
enum {
    MOST_OVERTAKES = 256
};

void acl_admission_revoke(acl_event *event)
{
    acl_device *device = event->device;
    while (event->first_op) {
        acl_device_op *op = event->first_op;
        event->first_op = op->next_in_group;
        if (op->kind == ACL_DEVICE_OP_KERNEL)
            acl_kernel_slot_remove(event);
        acl_device_op_remove(&device->scheduler.ops, op);
        if (op != &event->op)
            free(op);
    }
}

bool acl_admission_turn_back(acl_event *event)
{
    if (acl_residency_holds(&event->device->residency, event->tenant))
        return false;
    acl_admission_revoke(event);
    acl_list_remove(&event->stage_link);
    acl_command_make_ready(event);
    return true;
}

static bool prepend_op(acl_event *event, acl_device_op_kind kind, acl_reprogram_reason reason)
{
    acl_device_op *op = malloc(sizeof *op);
    if (!op)
        return false;
    acl_device_op_init(op, kind, event);
    op->reason = (uint8_t)reason;
    op->next_in_group = event->first_op;
    event->first_op = op;
    return true;
}

/* The order is: reprogram, migration, the command's own operation. */
static bool build_group(acl_event *event, acl_reprogram_reason reason)
{
    const acl_command *command = event->command;
    event->first_op = command->has_work && command->has_work(event) ? &event->op : NULL;
    if (command->needs_migration && command->needs_migration(event) &&
        !prepend_op(event, ACL_DEVICE_OP_MIGRATION, ACL_REPROGRAM_NOT_NEEDED))
        return false;
    if (reason == ACL_REPROGRAM_NOT_NEEDED)
        return true;
    const bool takes_over = reason == ACL_REPROGRAM_RESET_SUFFICES;
    return prepend_op(event, takes_over ? ACL_DEVICE_OP_TAKE_OVER : ACL_DEVICE_OP_REPROGRAM,
                      reason);
}

static acl_reprogram_reason decide(const acl_event *event)
{
    const acl_use use = event->command->use;
    return use == ACL_USE_NONE ? ACL_REPROGRAM_NOT_NEEDED
                               : acl_reprogram_decide(event->device, event->tenant, use);
}

void acl_admission_admit(acl_event *event)
{
    acl_device *device = event->device;
    acl_scheduler *scheduler = &device->scheduler;
    const acl_reprogram_reason reason = decide(event);
    if (!build_group(event, reason)) {
        acl_scheduler_end_command(event, CL_OUT_OF_HOST_MEMORY, "out of memory for a command");
        return;
    }
    if (!event->first_op) {
        acl_command_end(event, CL_COMPLETE);
        return;
    }
    if (reason != ACL_REPROGRAM_NOT_NEEDED)
        acl_reprogram_plan(device, event->tenant);
    if (event->tenant)
        acl_list_append(&scheduler->admitted, &event->stage_link);
    acl_event_set_status(event, CL_SUBMITTED);
    acl_device_op_admit_group(&scheduler->ops, event->first_op);
    scheduler->stirred = true;
    if (event->op.kind == ACL_DEVICE_OP_KERNEL)
        acl_kernel_slot_add(event);
    else if (event->first_op->kind == ACL_DEVICE_OP_HOST)
        acl_scheduler_submit_job(device, event->first_op);
}

/* Admits every held command for the image of the oldest. */
static void admit_next_batch(acl_scheduler *scheduler)
{
    const uint64_t tenant_id =
        ACL_CONTAINER(scheduler->held.next, acl_event, stage_link)->tenant->id;
    scheduler->overtakes = 0;
    ACL_LIST_FOR_EACH (link, &scheduler->held) {
        acl_event *event = ACL_CONTAINER(link, acl_event, stage_link);
        if (event->tenant->id == tenant_id) {
            acl_list_remove(link);
            acl_admission_admit(event);
        }
    }
}

void acl_admission_release_held(acl_device *device)
{
    acl_scheduler *scheduler = &device->scheduler;
    if (!acl_list_empty(&scheduler->held) && acl_list_empty(&scheduler->admitted))
        admit_next_batch(scheduler);
}

/* With device globals, the order of image switches decides what kernels see. */
static bool may_be_reordered(const acl_event *event)
{
    return event->command->use != ACL_USE_FORCED_LOAD && event->tenant->design->global_count == 0 &&
           event->device->residency.planned.image->design->global_count == 0;
}

static bool should_hold(acl_scheduler *scheduler, const acl_event *event)
{
    if (acl_list_empty(&scheduler->held))
        return !acl_list_empty(&scheduler->admitted) && decide(event) == ACL_REPROGRAM_OTHER_IMAGE;
    if (decide(event) != ACL_REPROGRAM_NOT_NEEDED || scheduler->overtakes >= MOST_OVERTAKES)
        return true;
    scheduler->overtakes++;
    return false;
}

static void take_use(acl_scheduler *scheduler, acl_event *event)
{
    if (!may_be_reordered(event)) {
        while (!acl_list_empty(&scheduler->held))
            admit_next_batch(scheduler);
    } else if (should_hold(scheduler, event)) {
        acl_list_append(&scheduler->held, &event->stage_link);
        return;
    }
    acl_admission_admit(event);
}

void acl_admission_take_ready(acl_device *device)
{
    acl_scheduler *scheduler = &device->scheduler;
    for (acl_list *link; (link = acl_list_pop(&scheduler->ready));) {
        acl_event *event = ACL_CONTAINER(link, acl_event, stage_link);
        if (!acl_list_empty(&scheduler->ready))
            acl_event_prefetch_ahead(ACL_CONTAINER(scheduler->ready.next, acl_event, stage_link),
                                     scheduler->ready.next);
        if (acl_event_status(event) <= CL_COMPLETE)
            acl_command_retire(event);
        else if (event->cancelled)
            acl_command_cancel(event);
        else if (event->tenant)
            take_use(scheduler, event);
        else
            acl_admission_admit(event);
    }
}
