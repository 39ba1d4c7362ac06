/* Waking threads without a lock, and starting the library's own threads. */
#ifndef ACL_BASE_SYNC_H
#define ACL_BASE_SYNC_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Reached without a call into the dynamic loader, whose blocks can also crash the LeakSanitizer of
 * an application built with GCC 12. */
#define ACL_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* An event count; all zeros is a valid one. A thread takes a ticket, checks its condition, then
 * waits on the ticket: a ring in between makes the wait return at once. Unlike a condition
 * variable it may be rung from a signal handler, and it makes no system call if nobody sleeps. */
typedef struct acl_bell {
    uint32_t rings;
    uint32_t sleepers;
} acl_bell;

static inline uint32_t acl_bell_ticket(const acl_bell *bell)
{
    return __atomic_load_n(&bell->rings, __ATOMIC_SEQ_CST);
}

/* Returns after a ring, after `timeout` nanoseconds (or ACL_FOREVER), or spuriously. */
void acl_bell_wait(acl_bell *bell, uint32_t ticket, uint64_t timeout);
void acl_bell_ring(acl_bell *bell);

/* One step of a busy wait. It gives up the CPU if the process has only one. */
void acl_spin_pause(void);

/* Gives up the CPU, and brings `*now` up to date. If a busy thread took the CPU, returns the time
 * until which the caller should sleep rather than yield; otherwise 0. */
uint64_t acl_yield(uint64_t *now);

/* Starts a joinable thread that takes none of the application's signals. */
bool acl_thread_start(pthread_t *out_thread, const char *name, void *(*run)(void *), void *data);

#endif
