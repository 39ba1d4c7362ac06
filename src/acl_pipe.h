/* Program-scope host pipes: commands that move one element. */
#ifndef ACL_PIPE_H
#define ACL_PIPE_H

#include "acl_queue.h"

typedef struct acl_pipe_access {
    acl_program *program; /* of the queue's context */
    const char *name;
    bool write;
    size_t size;
    void *data;
} acl_pipe_access;

/* Checks the executable, the name, the direction and the size. A blocking command waits for room or
 * data; any other ends with status -1 if there is none. */
cl_int acl_enqueue_pipe_access(const acl_enqueue *request, const acl_pipe_access *access);

/* For the scheduler, under the device's lock. */

/* Makes the operation's one attempt. A command that must wait leaves the operation queue, so that
 * it holds up nothing, and is retried whenever its image is on the board. */
void acl_pipe_start(acl_device *device, acl_event *event);
void acl_pipes_retry(acl_device *device);

#endif
