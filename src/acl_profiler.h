/* The hardware profiler: counters read from kernels, appended to profile.mon. */
#ifndef ACL_PROFILER_H
#define ACL_PROFILER_H

#include "acl_device_op.h"
#include "acl_object.h"

/* Both report their own failures. */

/* clGetProfileInfoIntelFPGA: samples the event's kernel, which must be running. */
cl_int acl_profiler_sample_event(acl_event *event);
/* clGetProfileDataDeviceIntelFPGA: samples the program's autorun kernels. */
cl_int acl_profiler_sample_autorun(acl_device *device, acl_program *program);

/* For the scheduler, under the device's lock. */

/* Records a periodic sample or, if `ended`, the last one of a launch. */
void acl_profiler_record_launch(acl_event *event, bool ended);
/* Records the times of any other operation that has ended. */
void acl_profiler_record_job(const acl_device_op *op);

#endif
