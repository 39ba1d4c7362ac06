/* Lets C++ tests watch a device, whose own header is C only. */
#ifndef ACL_TEST_SCHEDULER_INSIDE_H
#define ACL_TEST_SCHEDULER_INSIDE_H

#include <acl/cl_ext_fpga.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "acl_device_op.h"

void observe_operations(cl_device_id device, acl_device_op_observer observer, void *data);
bool program_is_loaded(cl_device_id device, cl_program program);
bool program_is_planned(cl_device_id device, cl_program program);
bool keeps_surplus_memory(cl_device_id device);

#ifdef __cplusplus
}
#endif

#endif
