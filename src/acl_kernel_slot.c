#include "acl_kernel_slot.h"

#include "acl_admission.h"
#include "acl_command.h"
#include "acl_device.h"
#include "acl_launch.h"
#include "acl_profiler.h"
#include "acl_reset.h"
#include "base/clock.h"
#include "base/settings.h"

#include <inttypes.h>

enum {
    PRINTF_BUFFER_SIZE = 65536,
    LONGEST_EARLY_WAIT_LIST = 8,
};

void acl_kernel_slot_init(acl_kernel_slot *slot, acl_tenant *tenant, size_t index)
{
    *slot = (acl_kernel_slot){
        .tenant = tenant, .kernel = &tenant->design->kernels[index], .index = index};
    acl_list_init(&slot->link);
    acl_list_init(&slot->launches);
}

void acl_kernel_slot_destroy(acl_kernel_slot *slot)
{
    if (slot->printf_size)
        acl_device_memory_free(&slot->tenant->device->memory, slot->printf_memory,
                               slot->printf_address, PRINTF_BUFFER_SIZE);
}

bool acl_kernel_slot_reserve_printf(acl_kernel_slot *slot, size_t memory)
{
    acl_device *device = slot->tenant->device;
    pthread_mutex_lock(&device->tenants_lock);
    if (!slot->printf_size &&
        acl_device_memory_allocate(&device->memory, memory, PRINTF_BUFFER_SIZE,
                                   &slot->printf_address)) {
        slot->printf_memory = memory;
        slot->printf_size = (uint32_t)acl_setting_number("ACL_PRINTF_BUFFER_SIZE", 1,
                                                         PRINTF_BUFFER_SIZE, PRINTF_BUFFER_SIZE);
    }
    const bool reserved = slot->printf_size > 0;
    pthread_mutex_unlock(&device->tenants_lock);
    return reserved;
}

/* The line of launches */

/* NULL for the head of the list. */
static acl_device_op *launch_at(const acl_kernel_slot *slot, acl_list *link)
{
    return link == &slot->launches ? NULL : ACL_CONTAINER(link, acl_device_op, turn_link);
}

static acl_device_op *oldest_launch(const acl_kernel_slot *slot)
{
    return launch_at(slot, slot->launches.next);
}

void acl_kernel_slot_add(acl_event *event)
{
    acl_kernel_slot *slot = acl_launch_of(event)->slot;
    if (acl_list_empty(&slot->launches))
        acl_list_append(&event->device->scheduler.slots, &slot->link);
    acl_list_append(&slot->launches, &event->op.turn_link);
    if (!slot->next_to_start)
        slot->next_to_start = &event->op;
}

void acl_kernel_slot_remove(acl_event *event)
{
    acl_kernel_slot *slot = acl_launch_of(event)->slot;
    if (slot->next_to_start == &event->op)
        slot->next_to_start = launch_at(slot, event->op.turn_link.next);
    acl_list_remove(&event->op.turn_link);
    if (acl_list_empty(&slot->launches))
        acl_list_remove(&slot->link);
}

/* False if that was the last launch, which may have taken the slot with it. */
static bool end_oldest(acl_kernel_slot *slot, cl_int status, const char *cause)
{
    acl_device_op *op = oldest_launch(slot);
    acl_kernel_slot_remove(op->event);
    const bool slot_remains = !acl_list_empty(&slot->launches);
    acl_scheduler_end_op(op->event->device, op, status, cause);
    return slot_remains;
}

static void fault(const acl_kernel_slot *slot, acl_error *cause)
{
    acl_error_prefix(cause, "kernel %s", slot->kernel->name);
    acl_reset_request(slot->tenant->device, CL_OUT_OF_RESOURCES, cause);
}

/* Starting */

static bool waits_only_for(acl_event *event, const acl_event *previous)
{
    if (event->edge_count > LONGEST_EARLY_WAIT_LIST)
        return false;
    uint32_t reasons = event->waits_for_turn && acl_command_successor(previous) == event;
    for (uint32_t i = 0; i < event->edge_count; i++)
        reasons += acl_event_edges(event)[i].source == previous;
    return reasons > 0 && reasons == event->unmet;
}

static bool has_room_behind_a_launch(const acl_kernel_slot *slot)
{
    return slot->in_flight > 0 && slot->in_flight < slot->capacity && !slot->next_to_start;
}

void acl_kernel_slot_offer(acl_event *event)
{
    const acl_kernel_slot *slot = acl_launch_of(event)->slot;
    const acl_device *device = event->device;
    if (!has_room_behind_a_launch(slot) || event->cancelled || event->follows_launch ||
        !waits_only_for(event, launch_at(slot, slot->launches.previous)->event))
        return;
    if (acl_device_op_image_will_change(&device->scheduler.ops) ||
        !acl_list_empty(&device->scheduler.held) || device->scheduler.reset_wanted ||
        acl_reprogram_decide(device, slot->tenant, ACL_USE_LAUNCH) != ACL_REPROGRAM_NOT_NEEDED ||
        acl_launch_needs_migration(event))
        return;
    event->follows_launch = true;
    acl_admission_admit(event);
}

static void offer_if_launch_on(const acl_kernel_slot *slot, acl_event *event)
{
    /* A command with no serial is still being linked by another thread. */
    if (event && event->device == slot->tenant->device && event->serial &&
        event->op.kind == ACL_DEVICE_OP_KERNEL && !event->cancelled &&
        acl_launch_of(event)->slot == slot)
        acl_kernel_slot_offer(event);
}

static void look_for_follower(const acl_kernel_slot *slot)
{
    const acl_event *newest = launch_at(slot, slot->launches.previous)->event;
    offer_if_launch_on(slot, acl_command_successor(newest));
    if (!slot->next_to_start && !acl_list_empty(&newest->dependents))
        offer_if_launch_on(slot, ACL_CONTAINER(newest->dependents.next, acl_edge, link)->target);
}

static uint32_t capacity_of(const acl_kernel_slot *slot, const acl_device *device)
{
    /* Each launch's counters must be read before the next one starts. */
    if (slot->kernel->profile_words > 0 && device->scheduler.profiler_active)
        return 1;
    return slot->kernel->printf_count ? 1 : acl_board_launch_capacity(device->board, slot->index);
}

static void note_first_start(acl_kernel_slot *slot, acl_device_op *op, uint64_t now)
{
    acl_device *device = op->event->device;
    acl_launch_claim_buffers(acl_launch_of(op->event));
    acl_device_op_set_state(&device->scheduler.ops, op, ACL_OP_SUBMITTED);
    if (op == oldest_launch(slot)) {
        op->started_at = now;
        acl_scheduler_mark_running(device, op);
    }
}

/* False if the board did not take it. */
static bool start_once(acl_kernel_slot *slot, acl_device_op *op)
{
    acl_device *device = op->event->device;
    acl_scheduler *scheduler = &device->scheduler;
    acl_launch *launch = acl_launch_of(op->event);
    acl_error error;
    const uint64_t now = scheduler->times_ops || op->event->timed ? acl_now() : 0;
    const acl_board_status status =
        acl_board_launch(device->board, slot->index, &launch->range, acl_launch_block(launch),
                         launch->block_size, &error);
    if (status == ACL_BOARD_BUSY) {
        scheduler->board_busy = true;
        return false;
    }
    if (status == ACL_BOARD_REFUSED && slot->in_flight == 0) {
        end_oldest(slot, CL_OUT_OF_RESOURCES, error.text);
        return false;
    }
    /* After a failure the launch may have started, so it counts until the reset ends it. */
    if (op->state == ACL_OP_QUEUED)
        note_first_start(slot, op, now);
    slot->in_flight++;
    scheduler->launches_in_flight++;
    scheduler->launches_started++;
    if (--launch->starts_left == 0)
        slot->next_to_start = launch_at(slot, op->turn_link.next);
    if (status != ACL_BOARD_OK)
        fault(slot, &error);
    return status == ACL_BOARD_OK;
}

void acl_kernel_slot_start(acl_kernel_slot *slot)
{
    acl_device *device = slot->tenant->device;
    while (!device->scheduler.reset_wanted) {
        if (has_room_behind_a_launch(slot))
            look_for_follower(slot);
        acl_device_op *op = slot->next_to_start;
        if (!op || (slot->in_flight > 0 && slot->in_flight >= slot->capacity) ||
            !acl_device_op_may_start(&device->scheduler.ops, op))
            return;
        if (op->state == ACL_OP_QUEUED && acl_admission_turn_back(op->event))
            continue;
        if (slot->in_flight == 0)
            slot->capacity = capacity_of(slot, device);
        if (!start_once(slot, op))
            return;
    }
}

/* Finishing */

static void finish(acl_kernel_slot *slot, uint32_t count)
{
    acl_device *device = slot->tenant->device;
    acl_scheduler *scheduler = &device->scheduler;
    for (; count > 0 && slot->in_flight > 0; count--) {
        acl_event *event = oldest_launch(slot)->event;
        slot->in_flight--;
        scheduler->launches_in_flight--;
        scheduler->stirred = true;
        if (--acl_launch_of(event)->finishes_left > 0)
            continue;
        if (scheduler->profiler_active)
            acl_profiler_record_launch(event, true);
        if (!end_oldest(slot, CL_SUCCESS, NULL))
            return;
        if (slot->in_flight > 0)
            acl_scheduler_mark_running(device, oldest_launch(slot));
    }
}

static void check_timeout(const acl_kernel_slot *slot, uint64_t timeout)
{
    if (acl_now() - oldest_launch(slot)->started_at <= timeout)
        return;
    acl_error cause;
    acl_error_set(&cause, "it ran longer than ACL_KERNEL_TIMEOUT (%" PRIu64 " ms)",
                  timeout / ACL_MILLISECOND);
    fault(slot, &cause);
}

void acl_kernel_slot_poll(acl_kernel_slot *slot)
{
    if (slot->in_flight == 0 || slot->draining)
        return;
    acl_device *device = slot->tenant->device;
    acl_kernel_report report;
    acl_error error;
    const acl_board_status status = acl_board_poll(device->board, slot->index, &report, &error);
    if (status == ACL_BOARD_BUSY)
        device->scheduler.board_busy = true;
    if (status == ACL_BOARD_FAILED)
        fault(slot, &error);
    if (status != ACL_BOARD_OK)
        return;

    acl_event *running = oldest_launch(slot)->event;
    if (report.sample_ready && device->scheduler.profiler_active)
        acl_profiler_record_launch(running, false);
    if (report.finished == 0 && device->scheduler.kernel_timeout)
        check_timeout(slot, device->scheduler.kernel_timeout);
    if (slot->kernel->printf_count &&
        (report.stalled || (report.finished && report.printf_bytes))) {
        slot->draining = true;
        slot->drain_cause = report;
        acl_device_op_init(&slot->drain, ACL_DEVICE_OP_PRINTF, running);
        acl_scheduler_submit_job(device, &slot->drain);
    } else {
        finish(slot, report.finished);
    }
}

void acl_kernel_slot_abort(acl_kernel_slot *slot, cl_int status, const char *cause)
{
    slot->tenant->device->scheduler.launches_in_flight -= slot->in_flight;
    slot->in_flight = 0;
    for (bool slot_remains = true; slot_remains;) {
        const acl_device_op *op = oldest_launch(slot);
        if (op->state == ACL_OP_QUEUED && !op->event->follows_launch)
            return;
        acl_error report;
        acl_error_set(&report, "a reset ended kernel %s, because %s", slot->kernel->name, cause);
        slot_remains = end_oldest(slot, status, report.text);
    }
}

bool acl_kernel_slot_drain(const acl_device_op *drain, acl_error *error)
{
    const acl_kernel_slot *slot = acl_launch_of(drain->event)->slot;
    const acl_kernel_report *report = &slot->drain_cause;
    const uint32_t size =
        report->printf_bytes < PRINTF_BUFFER_SIZE ? report->printf_bytes : PRINTF_BUFFER_SIZE;
    return acl_board_drain_printf(slot->tenant->device->board, slot->index, slot->printf_address,
                                  size, report->stalled, error);
}

void acl_kernel_slot_drained(acl_device_op *drain, const char *failure)
{
    acl_kernel_slot *slot = acl_launch_of(drain->event)->slot;
    acl_device *device = slot->tenant->device;
    slot->draining = false;
    acl_scheduler_close_op(device, drain, !failure);
    /* An interrupt during the drain found the slot closed to polling. */
    acl_progress_interrupt(device);
    if (failure) {
        acl_error cause;
        acl_error_set(&cause, "its printf output could not be read: %s", failure);
        fault(slot, &cause);
    } else {
        finish(slot, slot->drain_cause.finished);
    }
}
