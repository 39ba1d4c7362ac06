#include "acl_process.h"

#include "acl_device.h"
#include "acl_trace.h"

#include <stdlib.h>

#define STAND_BACK_TIME (2 * ACL_SECOND)
#define LONGEST_EXIT_WAIT (30 * ACL_SECOND)

_Atomic acl_process_state acl_process_current_state;

static acl_device *const *devices;
static size_t device_count;
static atomic_int open_boards;
static ACL_THREAD_LOCAL bool this_thread_exits;
static _Atomic uint64_t stand_back_until;

static void after_fork_in_child(void)
{
    acl_trace_abandon();
    if (atomic_load(&open_boards) > 0) {
        atomic_store(&acl_process_current_state, ACL_PROCESS_FORKED);
        return;
    }
    for (size_t i = 0; i < device_count; i++)
        acl_device_init(devices[i], devices[i]->index, devices[i]->board);
}

void acl_process_adopt(acl_device *const *all_devices, size_t count)
{
    devices = all_devices;
    device_count = count;
    if (count > 0)
        pthread_atfork(NULL, NULL, after_fork_in_child);
}

void acl_process_count_open_boards(int change)
{
    atomic_fetch_add(&open_boards, change);
}

/* Returns once no other thread is inside the board's library. */
static void quiesce(acl_device *device, uint64_t deadline)
{
    while (pthread_mutex_trylock(&device->open_lock) != 0) {
        if (acl_now() > deadline)
            return;
        acl_sleep(ACL_MILLISECOND);
    }
    pthread_mutex_lock(&device->lock);
    while (device->scheduler.jobs_running > 0 && acl_now() < deadline) {
        pthread_mutex_unlock(&device->lock);
        acl_sleep(ACL_MILLISECOND);
        pthread_mutex_lock(&device->lock);
    }
    const bool stuck = device->scheduler.jobs_running > 0;
    pthread_mutex_unlock(&device->lock);
    if (!stuck)
        acl_crew_dismiss(device);
    pthread_mutex_unlock(&device->open_lock);
}

static void before_exit(void)
{
    if (atomic_load(&acl_process_current_state) != ACL_PROCESS_RUNNING)
        return;
    for (size_t i = 0; i < device_count; i++)
        acl_task_runner_settle(&devices[i]->tasks);

    this_thread_exits = true;
    atomic_store(&stand_back_until, ACL_FOREVER);
    atomic_store(&acl_process_current_state, ACL_PROCESS_EXITING);
    const uint64_t deadline = acl_now() + LONGEST_EXIT_WAIT;
    for (size_t i = 0; i < device_count; i++)
        quiesce(devices[i], deadline);
    atomic_store(&stand_back_until, acl_now() + STAND_BACK_TIME);
}

void acl_process_watch(void)
{
    atexit(before_exit);
}

bool acl_process_must_stand_back(void)
{
    return acl_process_is_exiting() && !this_thread_exits &&
           acl_now() < atomic_load(&stand_back_until);
}

void acl_process_stand_back(void)
{
    while (acl_process_must_stand_back())
        acl_sleep(10 * ACL_MILLISECOND);
}
