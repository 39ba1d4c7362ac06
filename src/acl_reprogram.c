#include "acl_reprogram.h"

#include "acl_backup.h"
#include "acl_command.h"
#include "acl_context.h"
#include "acl_device.h"
#include "acl_globals.h"
#include "acl_process.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/settings.h"

#include <stdio.h>
#include <string.h>

static void set_occupant(acl_occupant *occupant, acl_image *image, uint64_t tenant_id)
{
    acl_image *previous = occupant->image;
    occupant->image = image ? acl_image_retain(image) : NULL;
    occupant->tenant_id = tenant_id;
    acl_image_release(previous);
}

static bool policy_is_every_launch(void)
{
    const char *policy = acl_setting_text("ACL_REPROGRAM_POLICY");
    const bool every_launch = policy && strcmp(policy, "every-launch") == 0;
    if (policy && !every_launch && strcmp(policy, "first-use") != 0)
        acl_debug("ignoring ACL_REPROGRAM_POLICY=%s: expected first-use or every-launch", policy);
    return every_launch;
}

void acl_residency_open(acl_residency *residency, acl_image *found)
{
    *residency = (acl_residency){
        .every_launch = policy_is_every_launch(),
        .eager = acl_setting_flag("AOCL_EAGERLY_LOAD_FIRST_BINARY", true),
        .preserve_globals = acl_setting_flag("ACL_PRESERVE_GLOBALS", false),
    };
    set_occupant(&residency->loaded, found, 0);
    set_occupant(&residency->planned, found, 0);
}

void acl_residency_close(acl_residency *residency)
{
    set_occupant(&residency->loaded, NULL, 0);
    set_occupant(&residency->planned, NULL, 0);
}

/* The rule */

acl_reprogram_reason acl_reprogram_decide(const acl_device *device, const acl_tenant *tenant,
                                          acl_use use)
{
    const acl_residency *residency = &device->residency;
    const bool broken =
        residency->unusable && !acl_device_op_image_will_change(&device->scheduler.ops);
    const bool is_planned = residency->planned.tenant_id == tenant->id;
    if (device->preloaded)
        return is_planned && !broken ? ACL_REPROGRAM_NOT_NEEDED : ACL_REPROGRAM_RESET_SUFFICES;
    if (use == ACL_USE_FORCED_LOAD)
        return ACL_REPROGRAM_REQUESTED;
    if (broken)
        return ACL_REPROGRAM_LAST_ATTEMPT_FAILED;
    if (is_planned)
        return residency->every_launch && use == ACL_USE_LAUNCH && tenant->stateful_global
                   ? ACL_REPROGRAM_EVERY_LAUNCH
                   : ACL_REPROGRAM_NOT_NEEDED;
    if (!acl_tenant_same_design(residency->planned.image->design, tenant->design))
        return ACL_REPROGRAM_OTHER_IMAGE;
    return tenant->stateful_global ? ACL_REPROGRAM_STALE_GLOBALS : ACL_REPROGRAM_RESET_SUFFICES;
}

void acl_reprogram_plan(acl_device *device, const acl_tenant *tenant)
{
    set_occupant(&device->residency.planned, tenant->image, tenant->id);
}

void acl_reprogram_confirm(acl_device *device, acl_device_op *op)
{
    const acl_residency *residency = &device->residency;
    if (op->kind != ACL_DEVICE_OP_TAKE_OVER || device->preloaded)
        return;
    if (residency->unusable ||
        !acl_tenant_same_design(residency->loaded.image->design, op->event->tenant->design)) {
        op->kind = ACL_DEVICE_OP_REPROGRAM;
        op->reason = ACL_REPROGRAM_LAST_ATTEMPT_FAILED;
    }
}

void acl_reprogram_end(acl_device *device)
{
    acl_residency *residency = &device->residency;
    if (!acl_device_op_image_will_change(&device->scheduler.ops))
        set_occupant(&residency->planned, residency->loaded.image, residency->loaded.tenant_id);
    device->scheduler.pipes_unflushed = !acl_list_empty(&device->host_pipes);
}

void acl_reprogram_explain(const acl_device_op *op, char *text, size_t size)
{
    static const char *const reasons[] = {
        [ACL_REPROGRAM_RESET_SUFFICES] = "the image is on the board already",
        [ACL_REPROGRAM_OTHER_IMAGE] = "another image is on the board",
        [ACL_REPROGRAM_LAST_ATTEMPT_FAILED] = "the last attempt to program or reset failed",
        [ACL_REPROGRAM_EVERY_LAUNCH] = "the policy is every-launch",
        [ACL_REPROGRAM_REQUESTED] = "the application asked for it",
    };
    if (op->reason == ACL_REPROGRAM_STALE_GLOBALS)
        snprintf(text, size,
                 "because device global %s has init_mode reprogram and may hold stale values",
                 op->event->tenant->stateful_global->name);
    else
        snprintf(text, size, "because %s", reasons[op->reason]);
}

/* The operations, which have the board to themselves */

/* The board goes on using the description that it was programmed with, so `image` must be that. */
static void record(acl_device *device, acl_image *image, uint64_t tenant_id, bool usable)
{
    pthread_mutex_lock(&device->lock);
    set_occupant(&device->residency.loaded, image, usable ? tenant_id : 0);
    device->residency.loaded_at = acl_now();
    device->residency.unusable = !usable;
    device->scheduler.faulty &= !usable;
    pthread_mutex_unlock(&device->lock);
}

static bool take_over(acl_device *device, const acl_tenant *tenant, acl_error *error)
{
    const acl_residency *residency = &device->residency;
    if (!acl_tenant_same_design(residency->loaded.image->design, tenant->design) &&
        residency->loaded.image != tenant->image)
        return acl_error_set(error, "the board holds another image, and compiler mode 3 forbids "
                                    "programming it");
    /* Opening the board has reset its kernels. In mode 3 all programs are the one on the board. */
    const bool needs_reset =
        residency->unusable || (residency->loaded.tenant_id && !device->preloaded);
    const bool usable = !needs_reset || acl_board_reset(device->board, error);
    record(device, residency->loaded.image, tenant->id, usable);
    return usable;
}

static bool describe_for_board(const acl_image *image, acl_board_image *out, acl_error *error)
{
    const acl_section *bitstream = acl_container_find(&image->container, ACL_SECTION_BITSTREAM);
    const acl_section *pll = acl_container_find(&image->container, ACL_SECTION_PLL_CONFIG);
    if (!bitstream || bitstream->size == 0)
        return acl_error_set(error, "the image has no bitstream (section %s)",
                             ACL_SECTION_BITSTREAM);
    *out = (acl_board_image){image->design, bitstream->data, bitstream->size,
                             pll ? pll->data : NULL, pll ? pll->size : 0};
    return true;
}

static bool save_outgoing_globals(acl_device *device, const acl_tenant *incoming, acl_error *error)
{
    const acl_residency *residency = &device->residency;
    if (residency->unusable || residency->loaded.tenant_id == incoming->id)
        return true;
    acl_tenant *outgoing = acl_tenant_find(device, residency->loaded.tenant_id);
    const bool saved = !outgoing || acl_globals_save(outgoing, residency->preserve_globals, error);
    acl_tenant_release(outgoing);
    return saved;
}

/* REFUSED means that the board still holds the old image. */
static acl_program_result program_board(acl_device *device, const acl_board_image *image,
                                        acl_error *error)
{
    /* Another interleaving scrambles the memory, even if the board keeps it. */
    acl_residency *residency = &device->residency;
    const bool scrambles =
        residency->interleaving_unknown ||
        acl_design_interleaving_differs(residency->loaded.image->design, image->design);
    if (scrambles && !acl_backup_save(device, error))
        return ACL_PROGRAM_REFUSED;
    residency->interleaving_unknown = scrambles;
    const acl_program_result result = acl_board_program(device->board, image, true, error);
    if (result != ACL_PROGRAM_REFUSED)
        return result;
    atomic_store(&device->memory.lost_on_programming, true);
    if (acl_backup_save(device, error))
        return acl_board_program(device->board, image, false, error);
    /* A refusal looks the same as a failure that has wiped the old image. */
    record(device, residency->loaded.image, 0, false);
    return ACL_PROGRAM_REFUSED;
}

static bool reprogram(acl_device *device, acl_tenant *tenant, acl_error *error)
{
    acl_board_image image = {0};
    if (!describe_for_board(tenant->image, &image, error) ||
        !save_outgoing_globals(device, tenant, error))
        return false;
    const acl_program_result result = program_board(device, &image, error);
    if (result == ACL_PROGRAM_REFUSED) {
        /* The old image stays in use, if what was saved can be put back. */
        if (!acl_backup_restore(device, NULL))
            record(device, device->residency.loaded.image, 0, false);
        return false;
    }
    device->residency.interleaving_unknown &= result != ACL_PROGRAM_DONE;
    const bool usable = result == ACL_PROGRAM_DONE && acl_backup_restore(device, error) &&
                        acl_globals_restore(tenant, error);
    record(device, tenant->image, tenant->id, usable);
    return usable;
}

cl_int acl_reprogram_run(acl_device *device, const acl_device_op *op, acl_error *error)
{
    acl_tenant *tenant = op->event->tenant;
    const bool takes_over = op->kind == ACL_DEVICE_OP_TAKE_OVER;
    if (takes_over ? take_over(device, tenant, error) : reprogram(device, tenant, error))
        return CL_SUCCESS;
    acl_error_prefix(error, takes_over ? "cannot take over the image" : "cannot load the image");
    return CL_OUT_OF_RESOURCES;
}

/* Loading an image outside any queue */

static bool is_vacant(acl_device *device)
{
    const acl_scheduler *scheduler = &device->scheduler;
    acl_tenant *planned = acl_tenant_find(device, device->residency.planned.tenant_id);
    acl_tenant_release(planned);
    return !planned && !scheduler->ops.occupied && acl_list_empty(&scheduler->blocked_pipes);
}

static cl_int load(acl_context *context, acl_tenant *tenant, const acl_command *command)
{
    acl_device *device = tenant->device;
    if (acl_process_is_forked())
        return acl_fail(context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_event *event = acl_event_allocate(context, device, NULL, 0, 0);
    if (!event)
        return acl_fail(context, CL_OUT_OF_HOST_MEMORY, "out of memory for a command");
    event->command = command;
    event->reported = true;

    acl_device_lock(device);
    if (command->use == ACL_USE_FORCED_LOAD || (device->residency.eager && is_vacant(device))) {
        acl_object_retain(&event->object);
        event->tenant = acl_tenant_retain(tenant);
        acl_command_make_ready(event);
        acl_progress_await_event(event);
    }
    const bool failed = acl_event_status(event) < 0;
    acl_device_unlock(device);
    acl_task_runner_settle(&device->tasks);
    acl_event_release(event);
    return failed ? CL_DEVICE_NOT_AVAILABLE : CL_SUCCESS;
}

void acl_reprogram_eagerly(acl_context *context, acl_tenant *tenant)
{
    static const acl_command eager_load = {.use = ACL_USE_ACCESS};
    load(context, tenant, &eager_load);
}

cl_int acl_reprogram_now(acl_context *context, acl_tenant *tenant)
{
    static const acl_command forced_load = {.use = ACL_USE_FORCED_LOAD};
    return load(context, tenant, &forced_load);
}
