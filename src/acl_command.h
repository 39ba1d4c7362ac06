/* Commands: what every enqueue shares, and the order that queues and wait lists put them in.
 *
 * A command is ready when nothing that it waits for is left. It ends when its status is final, and
 * retires when it leaves its queue. Those two differ only after a failure: a command ends as soon
 * as one event that it waits for fails, but keeps its place until the others have ended too. */
#ifndef ACL_COMMAND_H
#define ACL_COMMAND_H

#include "acl_event.h"
#include "acl_queue.h"
#include "acl_reprogram.h"

/* One kind of command. Any function may be NULL. Only `run` is called without the device's lock. */
typedef struct acl_command {
    acl_use use;
    bool waits_for_all; /* earlier commands, on an out-of-order queue too */
    bool is_barrier;
    /* Whether the event's own operation is needed, now that the command is ready. */
    bool (*has_work)(acl_event *event);
    /* Whether a migration must come before that operation. */
    bool (*needs_migration)(acl_event *event);
    /* Does the migration or the event's own operation, when that is a job. */
    cl_int (*run)(acl_event *event, const acl_device_op *op, acl_error *error);
    /* Lets go of all that the payload holds, before the status becomes final. */
    void (*drop)(acl_event *event);
    /* The name of its kernel, global or pipe. */
    const char *(*subject)(acl_event *event);
    /* The bytes that it moves. */
    size_t (*size)(acl_event *event);
} acl_command;

/* For a `has_work` that does not depend on anything. */
bool acl_command_always(acl_event *event);

/* An event whose own operation is of `kind`, with room for a payload. Reports its own failures. */
cl_int acl_command_create(const acl_enqueue *request, const acl_command *command,
                          acl_device_op_kind kind, size_t payload_size, acl_event **out_event);
/* Gives up a command that was never submitted. */
void acl_command_discard(acl_event *event);
/* Takes over the event, puts it on its queue and, if the request is blocking, waits for it. */
cl_int acl_command_submit(const acl_enqueue *request, acl_event *event);

/* The rest runs under the device's lock. */

/* Hands a command with nothing unmet to the scheduler. */
void acl_command_make_ready(acl_event *event);
/* Gives the command its final status, and releases those that wait for it. */
void acl_command_end(acl_event *event, cl_int status);
/* Takes an ended command with nothing unmet off its queue. */
void acl_command_retire(acl_event *event);
/* Ends a command because something that it waits for has failed. */
void acl_command_cancel(acl_event *event);
/* The next command of its queue, or NULL. */
acl_event *acl_command_successor(const acl_event *event);

/* Resolves every edge from `source`. Those to other devices go to the scheduler's outbox. */
void acl_edges_resolve(acl_event *source, bool failed);
/* Tells the target of a resolved edge, under the target's lock. */
void acl_edge_deliver(acl_edge *edge);

#endif
