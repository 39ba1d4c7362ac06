/* What fork and exit do to the runtime. */
#ifndef ACL_PROCESS_H
#define ACL_PROCESS_H

#include "acl_object.h"

typedef enum acl_process_state {
    ACL_PROCESS_RUNNING,
    /* The runtime's threads have stopped, since board libraries are about to be torn down. The
     * exiting thread may still use the API from its destructors, and does all the work itself. */
    ACL_PROCESS_EXITING,
    /* A child of a process that had a board open: the board and the threads are the parent's. */
    ACL_PROCESS_FORKED,
} acl_process_state;

#define ACL_FORKED_MESSAGE "a forked child cannot use the boards that its parent had open"

extern _Atomic acl_process_state acl_process_current_state;

/* The core refuses to open devices, enqueue and wait in such a child, and releases nothing. */
static inline bool acl_process_is_forked(void)
{
    return atomic_load_explicit(&acl_process_current_state, memory_order_relaxed) ==
           ACL_PROCESS_FORKED;
}

static inline bool acl_process_is_exiting(void)
{
    return atomic_load_explicit(&acl_process_current_state, memory_order_relaxed) ==
           ACL_PROCESS_EXITING;
}

/* Names the devices that fork and exit must look after. */
void acl_process_adopt(acl_device *const *devices, size_t count);
/* Counts a board as it opens (+1) and closes (-1). */
void acl_process_count_open_boards(int change);
/* Call after a board's first open, so that our exit handler runs before its library's. */
void acl_process_watch(void);
/* Whether another thread is exiting, so that this one should keep away from the boards. */
bool acl_process_must_stand_back(void);
/* Sleeps while that is so. The pause is bounded, since a destructor may be joining this thread. */
void acl_process_stand_back(void);

#endif
