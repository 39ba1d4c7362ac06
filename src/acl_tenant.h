/* An image as one device's programs use it.
 *
 * Live programs with the same image share a tenant, and so share its device globals. Once the last
 * of them has gone, the same image makes a new tenant, which must not see the old one's values.
 * The reprogram rule therefore compares tenants, not programs or hashes. */
#ifndef ACL_TENANT_H
#define ACL_TENANT_H

#include "acl_image.h"
#include "base/list.h"

typedef struct acl_tenant {
    atomic_uint references; /* programs and commands */
    acl_list link;          /* in the device's list while `programs` > 0, under its tenants lock */
    unsigned programs;
    uint64_t id; /* never 0 and never reused, so it can be compared after the tenant has gone */
    acl_device *device;
    acl_image *image;
    const acl_design *design;
    const acl_design_global *stateful_global; /* NULL if the image is not stateful */
    struct acl_kernel_slot *slots;            /* one for each kernel */
    struct acl_saved_global *saved_globals;   /* one for each global; only programming uses them */
} acl_tenant;

/* A program joins for each executable it holds, while the device is open, and leaves before it
 * releases its context. NULL if memory runs out. */
acl_tenant *acl_tenant_join(acl_device *device, acl_image *executable);
/* Accepts NULL. */
void acl_tenant_leave(acl_tenant *tenant);
/* The device's tenant with this id, retained, if a program still holds it. */
acl_tenant *acl_tenant_find(acl_device *device, uint64_t id);

static inline acl_tenant *acl_tenant_retain(acl_tenant *tenant)
{
    atomic_fetch_add_explicit(&tenant->references, 1, memory_order_relaxed);
    return tenant;
}

/* Accepts NULL. Safe under a device's lock. */
void acl_tenant_release(acl_tenant *tenant);

/* Whether two descriptions are of one compilation. */
bool acl_tenant_same_design(const acl_design *a, const acl_design *b);

#endif
