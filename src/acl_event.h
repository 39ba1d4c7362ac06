/* Events. An event and its command are one allocation: the event, then what the command needs,
 * then one edge for each event that it waits for. */
#ifndef ACL_EVENT_H
#define ACL_EVENT_H

#include "acl_device_op.h"
#include "acl_object.h"

typedef void(CL_CALLBACK *acl_event_callback)(cl_event event, cl_int status, void *data);

/* The status of a command that ends unfinished through no fault: a reset, or an empty pipe. */
#define ACL_STATUS_GAVE_UP (-1)

typedef enum acl_event_time {
    ACL_TIME_QUEUED,
    ACL_TIME_SUBMITTED,
    ACL_TIME_STARTED,
    ACL_TIME_ENDED,
    ACL_TIMES,
} acl_event_time;

/* Makes `target` wait for `source`. The source's lock guards it until it is resolved. */
typedef struct acl_edge {
    acl_list link;
    acl_event *target;
    const acl_event *source; /* NULL once resolved, and if it is another device's */
    bool failed;
} acl_edge;

struct _cl_event {
    acl_object object;
    acl_context *context;
    acl_queue *queue;   /* NULL for a user event and for the runtime's own commands */
    acl_device *device; /* whose lock guards the event; for a user event, the context's first */
    cl_command_type type;
    _Atomic cl_int status;
    uint64_t times[ACL_TIMES]; /* acl_now(), if `timed`; read them once the event is complete */

    /* The rest is the core's. */
    const struct acl_command *command;
    struct acl_tenant *tenant; /* the image that the command uses, if any */
    struct acl_event_listener *listeners;
    acl_list dependents; /* of acl_edge */
    acl_list queue_link;
    acl_list stage_link; /* in one of the scheduler's lists */
    acl_device_op op;
    acl_device_op *first_op; /* of its group's unfinished operations */
    uint64_t serial;         /* its place in the queue */
    uint32_t size;           /* of the allocation */
    uint32_t edge_count;
    uint32_t unmet; /* edges, and its turn in the queue */
    bool profiled;  /* the queue had profiling enabled */
    bool timed;
    bool quick;          /* its job is small enough to run on any thread */
    bool reported;       /* the application will learn its status */
    bool waits_for_turn; /* until all earlier commands of its queue have retired */
    bool cancelled;      /* something that it waits for has failed */
    bool follows_launch; /* admitted early, behind a launch that it waits for */
    bool watched;        /* a thread sleeps until it ends */
    bool user_status_set;
};

cl_int acl_event_create_user(acl_context *context, acl_event **out_event);
/* CL_INVALID_OPERATION if the status was set before. */
cl_int acl_event_set_user_status(acl_event *event, cl_int status);
/* Accepts NULL. */
void acl_event_release(acl_event *event);
/* Safe under a device's lock. */
void acl_event_release_quietly(acl_event *event);

/* `status` is CL_SUBMITTED, CL_RUNNING or CL_COMPLETE. If it is already reached, the callback runs
 * before this returns. */
cl_int acl_event_add_callback(acl_event *event, cl_int status, acl_event_callback callback,
                              void *data);
/* The status, after a look at the board, so that an application that polls sees it promptly. */
cl_int acl_event_poll(acl_event *event);
/* Waits for all of them. CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST if any failed. */
cl_int acl_events_wait(const cl_event *events, cl_uint count);

static inline cl_int acl_event_status(const acl_event *event)
{
    return atomic_load_explicit(&event->status, memory_order_acquire);
}

/* For the core. */

/* Zeroed but for the payload, with one reference and no handle. NULL if memory runs out. */
acl_event *acl_event_allocate(acl_context *context, acl_device *device, acl_queue *queue,
                              size_t payload_size, size_t edge_count);
/* Gives the event the application's handle. Only before the event is submitted. */
void acl_event_give_handle(acl_event *event);
/* Moves the status forward, and posts the callbacks that are due. Under the device's lock. */
void acl_event_set_status(acl_event *event, cl_int status);

static inline void *acl_event_payload(acl_event *event)
{
    return event + 1;
}

static inline acl_edge *acl_event_edges(acl_event *event)
{
    return (acl_edge *)(void *)((char *)event + event->size) - event->edge_count;
}

/* For a walk along the list that `link`, a member of the event, is in. */
static inline void acl_event_prefetch_ahead(const acl_event *event, const acl_list *link)
{
    const size_t cache_line = 64;
    for (size_t offset = 0; offset < event->size; offset += cache_line)
        acl_list_prefetch_ahead(link, (const char *)event + offset);
}

#endif
