/* The reprogram rule: whether a use of an image must program the board first, and doing so. */
#ifndef ACL_REPROGRAM_H
#define ACL_REPROGRAM_H

#include "acl_device_op.h"
#include "acl_tenant.h"

typedef enum acl_reprogram_reason {
    ACL_REPROGRAM_NOT_NEEDED,
    /* The image is on the board already, and a reset is enough. */
    ACL_REPROGRAM_RESET_SUFFICES,
    ACL_REPROGRAM_OTHER_IMAGE,
    ACL_REPROGRAM_STALE_GLOBALS,
    ACL_REPROGRAM_LAST_ATTEMPT_FAILED,
    ACL_REPROGRAM_EVERY_LAUNCH,
    ACL_REPROGRAM_REQUESTED,
} acl_reprogram_reason;

typedef enum acl_use {
    ACL_USE_NONE,
    ACL_USE_ACCESS, /* of a global or a pipe, or an eager load */
    ACL_USE_LAUNCH,
    ACL_USE_FORCED_LOAD,
} acl_use;

typedef struct acl_occupant {
    acl_image *image;
    uint64_t tenant_id; /* 0: found on the board, and used by nothing in this process */
} acl_occupant;

/* Guarded by the device's lock. */
typedef struct acl_residency {
    acl_occupant loaded;  /* on the board now */
    acl_occupant planned; /* on the board once all admitted operations are done */
    uint64_t loaded_at;   /* when its kernels last came out of reset */
    bool unusable;        /* programming or a reset failed, and only programming can mend that */
    bool interleaving_unknown; /* a change of it failed; used by programming alone */
    bool every_launch;
    bool eager;
    bool preserve_globals;
} acl_residency;

/* Loads the image if the device is idle and holds no live program's. A failure is reported through
 * the context, and the first use tries again. */
void acl_reprogram_eagerly(acl_context *context, acl_tenant *tenant);
/* Programs the board whatever it holds, after the work already admitted. */
cl_int acl_reprogram_now(acl_context *context, acl_tenant *tenant);

/* The rest is for the scheduler, and runs under the device's lock unless it says otherwise. */

void acl_residency_open(acl_residency *residency, acl_image *found);
void acl_residency_close(acl_residency *residency);

acl_reprogram_reason acl_reprogram_decide(const acl_device *device, const acl_tenant *tenant,
                                          acl_use use);
/* Records that an operation was admitted which gives the board to this tenant. */
void acl_reprogram_plan(acl_device *device, const acl_tenant *tenant);
void acl_reprogram_explain(const acl_device_op *op, char *text, size_t size);
/* As such an operation starts: a take-over becomes a reprogram if its image is not there after all.
 */
void acl_reprogram_confirm(acl_device *device, acl_device_op *op);
/* Runs a reprogram or a take-over, with no lock held. */
cl_int acl_reprogram_run(acl_device *device, const acl_device_op *op, acl_error *error);
/* After such an operation has left the queue, whether or not it did what was planned. */
void acl_reprogram_end(acl_device *device);

static inline bool acl_residency_holds(const acl_residency *residency, const acl_tenant *tenant)
{
    return residency->loaded.tenant_id == tenant->id && !residency->unusable;
}

#endif
