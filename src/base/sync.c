#include "base/sync.h"

#include "base/clock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A yield that takes this long gave the CPU to a busy thread. A sleeper is let in ahead of such
 * threads when it is woken, and one that yields is not, so for a while sleeping is the faster. */
#define CROWDED_YIELD ACL_MILLISECOND
#define CROWDED_PERIOD (50 * ACL_MILLISECOND)

void acl_bell_wait(acl_bell *bell, uint32_t ticket, uint64_t timeout)
{
    const struct timespec limit = acl_timespec(timeout);
    __atomic_add_fetch(&bell->sleepers, 1, __ATOMIC_SEQ_CST);
    if (acl_bell_ticket(bell) == ticket)
        syscall(SYS_futex, &bell->rings, FUTEX_WAIT_PRIVATE, ticket,
                timeout == ACL_FOREVER ? NULL : &limit, NULL, 0);
    __atomic_sub_fetch(&bell->sleepers, 1, __ATOMIC_SEQ_CST);
}

void acl_bell_ring(acl_bell *bell)
{
    __atomic_add_fetch(&bell->rings, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&bell->sleepers, __ATOMIC_SEQ_CST) == 0)
        return;
    const int interrupted_errno = errno;
    syscall(SYS_futex, &bell->rings, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
    errno = interrupted_errno;
}

static bool has_one_cpu(void)
{
    static atomic_int cached_count;
    int count = atomic_load_explicit(&cached_count, memory_order_relaxed);
    if (count == 0) {
        cpu_set_t cpus;
        count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : CPU_SETSIZE;
        atomic_store_explicit(&cached_count, count, memory_order_relaxed);
    }
    return count == 1;
}

void acl_spin_pause(void)
{
    if (has_one_cpu()) {
        sched_yield();
        return;
    }
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

uint64_t acl_yield(uint64_t *now)
{
    const uint64_t before = *now;
    sched_yield();
    *now = acl_now();
    return *now - before > CROWDED_YIELD ? *now + CROWDED_PERIOD : 0;
}

bool acl_thread_start(pthread_t *out_thread, const char *name, void *(*run)(void *), void *data)
{
    /* Faults stay unblocked: a blocked one kills the process without running its handler. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    sigset_t blocked;
    sigset_t original;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);

    pthread_sigmask(SIG_SETMASK, &blocked, &original);
    const bool started = pthread_create(out_thread, NULL, run, data) == 0;
    pthread_sigmask(SIG_SETMASK, &original, NULL);
    if (started)
        pthread_setname_np(*out_thread, name);
    return started;
}
