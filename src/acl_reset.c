#include "acl_reset.h"

#include "acl_context.h"
#include "acl_device.h"
#include "acl_event.h"
#include "acl_kernel_slot.h"
#include "acl_process.h"

void acl_reset_request(acl_device *device, cl_int status, const acl_error *cause)
{
    acl_scheduler *scheduler = &device->scheduler;
    if (scheduler->reset_wanted)
        return;
    scheduler->reset_wanted = true;
    scheduler->reset_status = status;
    scheduler->reset_cause = *cause;
    scheduler->stirred = true;
}

void acl_reset_start(acl_device *device)
{
    acl_scheduler *scheduler = &device->scheduler;
    /* The reset is such a job itself, so it does not start twice. */
    if (scheduler->kernel_side_jobs > 0)
        return;
    acl_device_op_init(&scheduler->reset, ACL_DEVICE_OP_RESET, NULL);
    acl_scheduler_submit_job(device, &scheduler->reset);
}

void acl_reset_end(acl_device *device, const char *failure)
{
    acl_scheduler *scheduler = &device->scheduler;
    acl_scheduler_close_op(device, &scheduler->reset, !failure);
    acl_error *cause = &scheduler->reset_cause;
    scheduler->faulty = failure != NULL;
    if (failure) {
        const acl_error first = *cause;
        acl_error_set(cause, "%s; the reset then failed: %s", first.text, failure);
        device->residency.unusable = true;
    }
    ACL_LIST_FOR_EACH (link, &scheduler->slots)
        acl_kernel_slot_abort(ACL_CONTAINER(link, acl_kernel_slot, link), scheduler->reset_status,
                              cause->text);
    acl_error report;
    acl_error_set(&report, "a reset ended a host pipe command, because %s", cause->text);
    ACL_LIST_FOR_EACH (link, &scheduler->blocked_pipes)
        acl_scheduler_end_op(device, &ACL_CONTAINER(link, acl_event, stage_link)->op,
                             scheduler->reset_status, report.text);
    scheduler->reset_wanted = false;
    scheduler->resets_done++;
    acl_progress_announce(device);
}

static bool reset_is_over(const acl_goal *goal, bool watch)
{
    (void)watch;
    return goal->device->scheduler.resets_done > goal->serial;
}

cl_int acl_reset_kernels(acl_context *context, acl_device *device)
{
    if (acl_process_is_forked())
        return acl_fail(context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_error cause = {"the application asked for it"};
    acl_device_lock(device);
    /* Launches that have finished already count as complete. */
    acl_scheduler_poll(device);
    const acl_goal goal = {
        .reached = reset_is_over, .device = device, .serial = device->scheduler.resets_done};
    acl_reset_request(device, ACL_STATUS_GAVE_UP, &cause);
    acl_progress_await(device, &goal);
    const bool faulty = device->scheduler.faulty;
    cause = device->scheduler.reset_cause;
    acl_device_unlock(device);
    acl_task_runner_settle(&device->tasks);
    if (faulty)
        return acl_fail(context, CL_OUT_OF_RESOURCES, "cannot reset %s: %s", device->identity->name,
                        cause.text);
    return CL_SUCCESS;
}
