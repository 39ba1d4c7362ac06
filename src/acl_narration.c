#include "acl_narration.h"

#include "acl_command.h"
#include "acl_device.h"
#include "acl_profiler.h"
#include "acl_trace.h"
#include "base/log.h"

#include <stdio.h>

enum {
    DESCRIPTION_SIZE = 1024
};

static void describe(const acl_device *device, const acl_device_op *op, char *text)
{
    if (op->kind == ACL_DEVICE_OP_RESET) {
        snprintf(text, DESCRIPTION_SIZE, "%s", device->scheduler.reset_cause.text);
        return;
    }
    if (acl_device_op_replaces_image(op)) {
        acl_reprogram_explain(op, text, DESCRIPTION_SIZE);
        return;
    }
    const acl_command *command = op->event->command;
    const char *subject = command->subject ? command->subject(op->event) : "";
    if (command->size)
        snprintf(text, DESCRIPTION_SIZE, "%s%s%zu bytes", subject, *subject ? ", " : "",
                 command->size(op->event));
    else
        snprintf(text, DESCRIPTION_SIZE, "%s", subject);
}

void acl_narrate_start(const acl_device *device, const acl_device_op *op)
{
    if (!acl_debug_enabled())
        return;
    char text[DESCRIPTION_SIZE];
    describe(device, op, text);
    acl_debug("%s: %s %s", device->identity->name, acl_device_op_name(op->kind), text);
}

void acl_narrate_end(const acl_device *device, const acl_device_op *op)
{
    if (!op->started_at)
        return;
    if (acl_tracing) {
        char text[DESCRIPTION_SIZE];
        describe(device, op, text);
        acl_trace_op(device, op, text);
    }
    if (device->scheduler.profiler_times_all && op->state == ACL_OP_COMPLETE)
        acl_profiler_record_job(op);
}
