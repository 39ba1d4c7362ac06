/* Tells the debug log, the trace and profile.mon about operations, under the device's lock. */
#ifndef ACL_NARRATION_H
#define ACL_NARRATION_H

#include "acl_device_op.h"
#include "acl_object.h"

/* The log has an operation when it starts, so that the last line names what a board is stuck on. */
void acl_narrate_start(const acl_device *device, const acl_device_op *op);
void acl_narrate_end(const acl_device *device, const acl_device_op *op);

#endif
