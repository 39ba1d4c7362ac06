/* The kernels' profile counters. The caller is inside the gate, or has shut it. */
#ifndef ACL_BOARD_PROFILE_H
#define ACL_BOARD_PROFILE_H

#include "board/kernel.h"

/* Each number is negative if it is not set. */
typedef struct acl_profile_settings {
    bool active;
    int selector;
    int64_t start_cycle;
    int64_t stop_cycle;
} acl_profile_settings;

acl_profile_settings acl_profile_read_settings(void);
/* Sets the counters up after a reset. */
bool acl_profile_start(acl_board *board, acl_error *error);
/* Writes the shared counter selector, if one is set and the kernel has counters. */
bool acl_profile_select(acl_board *board, const acl_kernel_slot *slot, acl_error *error);
/* Whether this is the pseudo-kernel that holds the counters of the autorun kernels. */
bool acl_profile_is_autorun(const acl_kernel_slot *slot);

#endif
