/* A launch: the payload of a kernel command, with its own copy of all that the hardware needs. */
#ifndef ACL_LAUNCH_H
#define ACL_LAUNCH_H

#include "acl_event.h"
#include "acl_usm.h"
#include "board/board.h"

typedef struct acl_launch_use {
    acl_mem *mem;                /* retained; NULL in an unused entry */
    struct acl_replica *replica; /* pinned; NULL unless it is a buffer */
} acl_launch_use;

typedef struct acl_launch {
    acl_launch_range range;
    struct acl_kernel_slot *slot;
    /* More than 1 for a work-item invariant kernel, which runs once for each work-item. */
    uint64_t starts_left;
    uint64_t finishes_left;
    acl_usm_hold hold;
    uint32_t block_size;
    uint32_t use_count;
    uint32_t written_count; /* the first uses are the buffers that it may write */
    acl_launch_use uses[];  /* and after them, the argument block */
} acl_launch;

static inline acl_launch *acl_launch_of(acl_event *event)
{
    return acl_event_payload(event);
}

static inline unsigned char *acl_launch_block(acl_launch *launch)
{
    return (unsigned char *)&launch->uses[launch->use_count];
}

/* Whether any of its buffers has newer contents elsewhere. */
bool acl_launch_needs_migration(acl_event *event);
/* Records, as it starts, that only the device will have the contents of what it writes. */
void acl_launch_claim_buffers(const acl_launch *launch);

#endif
