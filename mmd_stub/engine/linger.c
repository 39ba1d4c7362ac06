#include "engine/linger.h"

#include "base/clock.h"

#include <sched.h>

#define LINGER (50 * ACL_MICROSECOND)
/* A yield that takes this long gave the CPU to a busy thread. A sleeper is let in ahead of such
 * threads when it is woken, and one that yields is not, so for a while sleeping is the faster. */
#define CROWDED_YIELD ACL_MILLISECOND
#define CROWDED_PERIOD (50 * ACL_MILLISECOND)

bool stub_linger(stub_lingerer *self, const acl_bell *bell, uint32_t ticket)
{
    uint64_t now = acl_now();
    const uint64_t end = now < self->crowded_until ? now : now + LINGER;
    while (now < end && acl_bell_ticket(bell) == ticket) {
        const uint64_t before = now;
        sched_yield(); /* the host's thread may need this CPU to start the next launch */
        now = acl_now();
        if (now - before > CROWDED_YIELD)
            self->crowded_until = now + CROWDED_PERIOD;
    }
    return acl_bell_ticket(bell) != ticket;
}
