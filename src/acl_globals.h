/* Device globals: the host's access to them, and keeping their values across programming. */
#ifndef ACL_GLOBALS_H
#define ACL_GLOBALS_H

#include "acl_queue.h"
#include "acl_tenant.h"

typedef struct acl_global_access {
    acl_program *program; /* of the queue's context */
    const char *name;
    bool write;
    size_t offset;
    size_t size;
    void *data;
} acl_global_access;

/* Checks the executable, the name, host_access, the bounds and that the board has a path. */
cl_int acl_enqueue_global_access(const acl_enqueue *request, const acl_global_access *access);

/* For programming, which has the board to itself. */

typedef struct acl_saved_global {
    void *value; /* all of it, under ACL_PRESERVE_GLOBALS, while its image is off the board */
    /* A USM address that the host wrote at offset 0, and its allocation (observed). SYCL writes
     * such a pointer only once, so it is written again whenever the image returns. */
    uint64_t pointer;
    acl_mem *allocation;
} acl_saved_global;

/* Before the tenant's image is replaced by another. */
bool acl_globals_save(acl_tenant *tenant, bool preserve, acl_error *error);
/* After the tenant's image has been programmed. */
bool acl_globals_restore(acl_tenant *tenant, acl_error *error);
/* After a reset of the device's kernels, which has the same right to the board. */
bool acl_globals_restore_after_reset(acl_device *device, acl_error *error);
void acl_globals_forget(acl_tenant *tenant);

#endif
