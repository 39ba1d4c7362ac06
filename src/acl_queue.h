/* Command queues. A queue only orders its commands; the device's scheduler runs them. */
#ifndef ACL_QUEUE_H
#define ACL_QUEUE_H

#include "acl_object.h"
#include "base/list.h"

struct _cl_command_queue {
    acl_object object;
    acl_context *context;
    acl_device *device;
    unsigned id; /* for traces */
    _Atomic cl_command_queue_properties properties;
    /* As given, for CL_QUEUE_PROPERTIES_ARRAY; the count includes the closing 0. */
    cl_queue_properties *property_list;
    size_t property_count;

    /* Guarded by the device's lock. */
    acl_list commands;  /* not yet retired, oldest first */
    acl_event *barrier; /* the newest of them that holds back the rest, when out of order */
    uint64_t enqueued;
    bool unreported_failure; /* of a command that has no event for the application to ask */
};

/* What every clEnqueue call has in common, already checked. */
typedef struct acl_enqueue {
    acl_queue *queue;
    cl_command_type type;
    bool blocking;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *out_event; /* may be NULL */
} acl_enqueue;

cl_int acl_queue_create(acl_context *context, acl_device *device,
                        cl_command_queue_properties properties,
                        const cl_queue_properties *property_list, size_t property_count,
                        acl_queue **out_queue);
/* Accepts NULL. Queued commands still run. */
void acl_queue_release(acl_queue *queue);
/* Safe under a device's lock. */
void acl_queue_release_quietly(acl_queue *queue);

/* clSetCommandQueueProperty: finishes the queue if its ordering changes. */
cl_int acl_queue_set_properties(acl_queue *queue, cl_command_queue_properties properties);
cl_int acl_queue_flush(acl_queue *queue);
/* Gives CL_OUT_OF_RESOURCES, once, after a command that has no event has failed on the board. */
cl_int acl_queue_finish(acl_queue *queue);

/* With no wait list these wait for all earlier commands. A barrier also holds back later ones. */
cl_int acl_enqueue_marker(const acl_enqueue *request);
cl_int acl_enqueue_barrier(const acl_enqueue *request);
/* A command that only waits for its list, such as a hint about memory. */
cl_int acl_enqueue_nothing(const acl_enqueue *request);

static inline bool acl_queue_has(const acl_queue *queue, cl_command_queue_properties property)
{
    return (atomic_load_explicit(&queue->properties, memory_order_relaxed) & property) != 0;
}

#endif
