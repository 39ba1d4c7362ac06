/* Checks an NDRange against a kernel, and turns it into what the hardware is given. */
#ifndef ACL_RANGE_H
#define ACL_RANGE_H

#include "acl_kernel.h"
#include "board/board.h"

/* `out_starts` is how often the hardware must be started: 0 for an empty range. */
cl_int acl_range_plan(const acl_kernel_target *target, const acl_ndrange *given,
                      acl_launch_range *out_range, uint64_t *out_starts, acl_error *error);

#endif
