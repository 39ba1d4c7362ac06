/* Takes a device's commands from ready to ended: admits them to the operation queue, starts the
 * operations that may start, and settles those that finish. Nothing here waits or sleeps, and all
 * of it runs under the device's lock; acl_progress.h supplies the threads. */
#ifndef ACL_SCHEDULER_H
#define ACL_SCHEDULER_H

#include "acl_device_op.h"
#include "acl_object.h"
#include "base/error.h"

struct acl_tenant;

typedef struct acl_scheduler {
    acl_device_op_queue ops;
    /* Events, by `stage_link`. */
    acl_list ready;         /* nothing unmet, or newly cancelled */
    acl_list held;          /* ready, but for an image that is not the planned one */
    acl_list admitted;      /* uses of an image that have operations queued */
    acl_list blocked_pipes; /* waiting for room or data */
    unsigned overtakes;     /* of the oldest held command */
    bool stirred;           /* something has changed since the last advance */

    acl_list jobs;   /* operations that have started and need a thread */
    acl_list slots;  /* hardware kernels that have launches */
    acl_list outbox; /* resolved edges to other devices' events */
    size_t launches_in_flight;
    uint64_t launches_started;
    unsigned jobs_running;
    unsigned kernel_side_jobs; /* started jobs that a reset must wait for */
    bool kernels_offline;      /* being programmed or reset */
    bool board_busy;           /* a launch was turned away, and must be tried again */
    bool pipes_unflushed;

    acl_device_op reset;
    bool reset_wanted;
    cl_int reset_status; /* for the launches that it ends */
    acl_error reset_cause;
    uint64_t resets_done;
    bool faulty; /* the last reset failed, and the board has not been programmed since */

    uint64_t kernel_timeout; /* 0 for none */
    bool profiler_active;
    bool profiler_times_all;
    bool narrates;  /* operations are logged or traced */
    bool times_ops; /* something needs every operation's start time */
} acl_scheduler;

void acl_scheduler_init(acl_scheduler *scheduler);
/* Reads the settings, when the device opens. */
void acl_scheduler_configure(acl_scheduler *scheduler, bool full_duplex);

/* Does all that can be done without hearing from the board or running a job. */
void acl_scheduler_advance(acl_device *device);
/* Looks at the running kernels and the blocked pipes, then advances. True if anything moved. */
bool acl_scheduler_poll(acl_device *device);

/* Whether the registers and pipes of this tenant's image may be used now. */
bool acl_scheduler_can_reach(const acl_device *device, const struct acl_tenant *tenant);

/* Marks the operation running and runs it. Drops the lock meanwhile. */
void acl_scheduler_run_job(acl_device *device, acl_device_op *op);
/* Starts an operation that belongs to no group. */
void acl_scheduler_submit_job(acl_device *device, acl_device_op *op);
void acl_scheduler_mark_running(acl_device *device, acl_device_op *op);
/* Records that the operation has ended, and takes it off the queue. */
void acl_scheduler_close_op(acl_device *device, acl_device_op *op, bool succeeded);
/* Ends the operation of a group. The last of a group ends its command, as does a failure, which
 * `cause` explains unless it is NULL. */
void acl_scheduler_end_op(acl_device *device, acl_device_op *op, cl_int status, const char *cause);
/* Ends the command likewise, giving up the operations that it has not started. */
void acl_scheduler_end_command(acl_event *event, cl_int status, const char *cause);

#endif
