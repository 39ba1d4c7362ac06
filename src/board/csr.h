/* The layout of one kernel's control and status registers. */
#ifndef ACL_BOARD_CSR_H
#define ACL_BOARD_CSR_H

#include <stdint.h>

/* The status register, at offset 0 in every version. */
enum {
    ACL_STATUS_START = 1 << 0,
    ACL_STATUS_DONE = 1 << 1,
    ACL_STATUS_START_WAITING = 1 << 2,
    ACL_STATUS_STALLED = 1 << 3,
    ACL_STATUS_UNSTALL = 1 << 4,
    ACL_STATUS_SAMPLE_READY = 1 << 5,
    ACL_STATUS_SAMPLE_TAKEN = 1 << 6,
    ACL_STATUS_RUNNING = 1 << 15,
    ACL_STATUS_VERSION_SHIFT = 16,
};

/* Offsets from a kernel's first register. 0 means that the version lacks the register. */
typedef struct acl_csr_layout {
    uint32_t version;
    uint32_t start;
    uint32_t printf_count;
    uint32_t profile_control;
    uint32_t profile_data;
    uint32_t profile_start_cycle;
    uint32_t profile_stop_cycle;
    uint32_t finish_counter;
    uint32_t range; /* the arguments follow it */
    uint32_t range_size;
} acl_csr_layout;

#endif
