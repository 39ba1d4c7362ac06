/* Memory objects: buffers, sub-buffers, pipes, and the allocations behind USM and SVM pointers. */
#ifndef ACL_MEM_H
#define ACL_MEM_H

#include "acl_destructor.h"
#include "acl_object.h"
#include "acl_task.h"

#define ACL_NO_LOCATION (-1)

typedef enum acl_mem_type {
    ACL_MEM_BUFFER,
    ACL_MEM_PIPE,
    ACL_MEM_USM_DEVICE,
    ACL_MEM_USM_HOST,
    ACL_MEM_USM_SHARED,
    ACL_MEM_SVM,
} acl_mem_type;

typedef struct acl_buffer_options {
    cl_mem_flags flags;
    size_t size;
    void *host_pointer;
    unsigned bank;    /* from 1, given by flag or property; 0 for no preference */
    int64_t location; /* CL_MEM_ALLOC_BUFFER_LOCATION_INTEL, or ACL_NO_LOCATION */
    /* Copied, for CL_MEM_PROPERTIES; the count includes the closing 0. */
    const cl_mem_properties *properties;
    size_t property_count;
} acl_buffer_options;

struct _cl_mem {
    acl_object object;
    acl_context *context;
    acl_mem_type type;
    cl_mem_flags flags;
    size_t size;
    /* CL_MEM_HOST_PTR, or the address of a USM or SVM allocation. */
    void *pointer;
    acl_mem *parent; /* of a sub-buffer */
    size_t origin;   /* in the parent */
    bool is_in_svm;  /* a buffer that every device uses where it is, at `pointer` */
    cl_mem_properties *properties;
    size_t property_count;
    acl_destructors destructors;
    atomic_uint map_count;
    struct acl_host_pipe *pipe;

    /* The rest is the core's. */
    struct acl_storage *storage; /* a sub-buffer's is its parent's; NULL if not in device memory */
    acl_list mappings;           /* under the storage's lock */
    atomic_uint observers;       /* kernel arguments, which keep only this structure; plus 1 */
    acl_task destruction;
    acl_device *device; /* of a USM allocation, and the rest likewise */
    int64_t location;
    uint64_t born; /* the table's count of changes, once it was added */
    atomic_bool freed;
};

/* These report their own failures. Flags, sizes and the region have been checked. */
cl_int acl_buffer_create(acl_context *context, const acl_buffer_options *options,
                         acl_mem **out_mem);
/* `flags` already has what the sub-buffer inherits. */
cl_int acl_buffer_create_sub(acl_mem *parent, cl_mem_flags flags, size_t origin, size_t size,
                             acl_mem **out_mem);
/* Accepts NULL. */
void acl_mem_release(acl_mem *mem);

/* For the core. */

/* An object with one handle and no storage. NULL if memory runs out. */
acl_mem *acl_mem_allocate(acl_context *context, acl_mem_type type, cl_mem_flags flags, size_t size);
/* Safe under a device's lock. Accepts NULL. */
void acl_mem_release_quietly(acl_mem *mem);
/* An observer may call acl_object_try_retain, but does not keep the contents alive. */
acl_mem *acl_mem_observe(acl_mem *mem);
/* Accepts NULL. */
void acl_mem_stop_observing(acl_mem *mem);

#endif
