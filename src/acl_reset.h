/* Resetting a device's kernels, at the application's wish or after a fault. */
#ifndef ACL_RESET_H
#define ACL_RESET_H

#include "acl_object.h"
#include "base/error.h"

/* clResetKernelsIntelFPGA for one open device: launches in flight end with status -1. */
cl_int acl_reset_kernels(acl_context *context, acl_device *device);

/* For the scheduler, under the device's lock. */

/* Nothing starts until the reset is over. Launches in flight then end with `status` and `cause`. */
void acl_reset_request(acl_device *device, cl_int status, const acl_error *cause);
/* Starts the requested reset, unless jobs are still using the kernels' registers. */
void acl_reset_start(acl_device *device);
/* `failure` is NULL if the board was reset. */
void acl_reset_end(acl_device *device, const char *failure);

#endif
