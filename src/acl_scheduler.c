#include "acl_scheduler.h"

#include "acl_admission.h"
#include "acl_command.h"
#include "acl_context.h"
#include "acl_device.h"
#include "acl_globals.h"
#include "acl_host_pipe.h"
#include "acl_kernel_slot.h"
#include "acl_narration.h"
#include "acl_pipe.h"
#include "acl_reset.h"
#include "acl_trace.h"
#include "base/log.h"
#include "base/settings.h"

#include <stdlib.h>

void acl_scheduler_init(acl_scheduler *scheduler)
{
    *scheduler = (acl_scheduler){0};
    acl_device_op_queue_init(&scheduler->ops);
    acl_list_init(&scheduler->ready);
    acl_list_init(&scheduler->held);
    acl_list_init(&scheduler->admitted);
    acl_list_init(&scheduler->blocked_pipes);
    acl_list_init(&scheduler->jobs);
    acl_list_init(&scheduler->slots);
    acl_list_init(&scheduler->outbox);
}

void acl_scheduler_configure(acl_scheduler *scheduler, bool full_duplex)
{
    scheduler->ops.full_duplex = full_duplex;
    scheduler->faulty = false;
    scheduler->kernel_timeout =
        (uint64_t)acl_setting_number("ACL_KERNEL_TIMEOUT", 0, INT32_MAX, 0) * ACL_MILLISECOND;
    scheduler->profiler_active = acl_setting_flag("ACL_RUNTIME_PROFILING_ACTIVE", false);
    scheduler->profiler_times_all =
        scheduler->profiler_active && acl_setting_flag("ACL_PROFILE_TIMER", false);
    scheduler->narrates = acl_debug_enabled() || acl_tracing || scheduler->profiler_times_all;
    scheduler->times_ops = acl_tracing || scheduler->profiler_active || scheduler->kernel_timeout;
}

bool acl_scheduler_can_reach(const acl_device *device, const acl_tenant *tenant)
{
    return acl_residency_holds(&device->residency, tenant) && !device->scheduler.kernels_offline &&
           !device->scheduler.reset_wanted;
}

/* Starting */

static bool takes_kernels_offline(const acl_device_op *op)
{
    return acl_device_op_replaces_image(op) || op->kind == ACL_DEVICE_OP_RESET;
}

static bool is_kernel_side(const acl_device_op *op)
{
    return takes_kernels_offline(op) || op->kind == ACL_DEVICE_OP_PRINTF ||
           op->kind == ACL_DEVICE_OP_GLOBAL_READ || op->kind == ACL_DEVICE_OP_GLOBAL_WRITE;
}

void acl_scheduler_submit_job(acl_device *device, acl_device_op *op)
{
    acl_scheduler *scheduler = &device->scheduler;
    scheduler->kernel_side_jobs += is_kernel_side(op);
    scheduler->kernels_offline |= takes_kernels_offline(op);
    acl_list_append(&scheduler->jobs, &op->turn_link);
    acl_device_op_set_state(&scheduler->ops, op, ACL_OP_SUBMITTED);
}

static void start_job(acl_device *device, acl_device_op *op)
{
    acl_event *event = op->event;
    if (op == &event->op && event->tenant && acl_admission_turn_back(event))
        return;
    if (op->kind == ACL_DEVICE_OP_PIPE_READ || op->kind == ACL_DEVICE_OP_PIPE_WRITE) {
        acl_pipe_start(device, event);
        return;
    }
    if (acl_device_op_replaces_image(op))
        acl_reprogram_confirm(device, op);
    acl_scheduler_submit_job(device, op);
}

static void start_operations(acl_device *device)
{
    acl_scheduler *scheduler = &device->scheduler;
    for (acl_device_op *op; (op = acl_device_op_next_job(&scheduler->ops));)
        start_job(device, op);
    scheduler->board_busy = false;
    ACL_LIST_FOR_EACH (link, &scheduler->slots)
        acl_kernel_slot_start(ACL_CONTAINER(link, acl_kernel_slot, link));
}

void acl_scheduler_advance(acl_device *device)
{
    acl_scheduler *scheduler = &device->scheduler;
    while (scheduler->stirred) {
        acl_admission_take_ready(device);
        acl_admission_release_held(device);
        scheduler->stirred = !acl_list_empty(&scheduler->ready);
        if (scheduler->reset_wanted)
            acl_reset_start(device);
        else
            start_operations(device);
    }
}

bool acl_scheduler_poll(acl_device *device)
{
    acl_scheduler *scheduler = &device->scheduler;
    const uint64_t moves = device->progress.moves + scheduler->launches_started;
    ACL_LIST_FOR_EACH (link, &scheduler->slots) {
        if (!scheduler->reset_wanted)
            acl_kernel_slot_poll(ACL_CONTAINER(link, acl_kernel_slot, link));
    }
    if (!acl_list_empty(&scheduler->blocked_pipes))
        acl_pipes_retry(device);
    if (scheduler->pipes_unflushed)
        scheduler->pipes_unflushed = acl_host_pipes_flush(device);
    scheduler->stirred |= scheduler->board_busy;
    acl_scheduler_advance(device);
    return moves != device->progress.moves + scheduler->launches_started;
}

/* Running */

void acl_scheduler_mark_running(acl_device *device, acl_device_op *op)
{
    acl_scheduler *scheduler = &device->scheduler;
    acl_event *event = op->event;
    if (!op->started_at && (scheduler->times_ops || (event && event->timed)))
        op->started_at = acl_now();
    acl_device_op_set_state(&scheduler->ops, op, ACL_OP_RUNNING);
    if (scheduler->narrates)
        acl_narrate_start(device, op);
    if (event && op == &event->op)
        acl_event_set_status(event, CL_RUNNING);
}

static cl_int do_job(acl_device *device, const acl_device_op *op, acl_error *error)
{
    if (op->kind == ACL_DEVICE_OP_RESET)
        return acl_board_reset(device->board, error) &&
                       acl_globals_restore_after_reset(device, error)
                   ? CL_SUCCESS
                   : CL_OUT_OF_RESOURCES;
    if (op->kind == ACL_DEVICE_OP_PRINTF)
        return acl_kernel_slot_drain(op, error) ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    if (acl_device_op_replaces_image(op))
        return acl_reprogram_run(device, op, error);
    return op->event->command->run(op->event, op, error);
}

void acl_scheduler_run_job(acl_device *device, acl_device_op *op)
{
    acl_scheduler *scheduler = &device->scheduler;
    acl_list_remove(&op->turn_link);
    acl_scheduler_mark_running(device, op);
    scheduler->jobs_running++;
    acl_device_unlock(device);

    acl_error error;
    const cl_int status = do_job(device, op, &error);
    const char *cause = status == CL_SUCCESS ? NULL : error.text;

    /* Even if the process is exiting, since the exit waits for this. */
    pthread_mutex_lock(&device->lock);
    scheduler->jobs_running--;
    scheduler->kernel_side_jobs -= is_kernel_side(op);
    scheduler->kernels_offline &= !takes_kernels_offline(op);
    if (op->kind == ACL_DEVICE_OP_RESET)
        acl_reset_end(device, cause);
    else if (op->kind == ACL_DEVICE_OP_PRINTF)
        acl_kernel_slot_drained(op, cause);
    else
        acl_scheduler_end_op(device, op, status, cause);
}

/* Ending */

void acl_scheduler_close_op(acl_device *device, acl_device_op *op, bool succeeded)
{
    acl_scheduler *scheduler = &device->scheduler;
    acl_device_op_remove(&scheduler->ops, op);
    acl_device_op_set_state(&scheduler->ops, op, succeeded ? ACL_OP_COMPLETE : ACL_OP_FAILED);
    if (scheduler->narrates)
        acl_narrate_end(device, op);
    scheduler->stirred = true;
    device->progress.moves++;
}

void acl_scheduler_end_command(acl_event *event, cl_int status, const char *cause)
{
    acl_admission_revoke(event);
    if (cause) {
        acl_error report;
        acl_error_set(&report, "%s: %s", event->device->identity->name, cause);
        acl_fail_later(event->context, event->device, report.text);
        if (!event->reported && status != ACL_STATUS_GAVE_UP)
            event->queue->unreported_failure = true;
    }
    acl_command_end(event, status);
}

void acl_scheduler_end_op(acl_device *device, acl_device_op *op, cl_int status, const char *cause)
{
    acl_event *event = op->event;
    event->first_op = op->next_in_group;
    acl_scheduler_close_op(device, op, status == CL_SUCCESS);
    if (acl_device_op_replaces_image(op))
        acl_reprogram_end(device);
    if (op != &event->op)
        free(op);
    if (status != CL_SUCCESS || !event->first_op)
        acl_scheduler_end_command(event, status, cause);
}
