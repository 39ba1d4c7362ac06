/* Commands that move or fill memory. Bounds, overlap and access flags have been checked. */
#ifndef ACL_TRANSFER_H
#define ACL_TRANSFER_H

#include "acl_queue.h"

/* One end of a transfer: a buffer, or else a pointer to host memory or into a USM allocation. */
typedef struct acl_place {
    acl_mem *buffer;
    void *pointer;
    size_t offset;      /* of the first byte, from the start of the buffer or the pointer */
    size_t row_pitch;   /* not used if the region is one row */
    size_t slice_pitch; /* not used if the region is one slice */
} acl_place;

/* Every read, write and copy. `region` is bytes in a row, rows and slices. */
cl_int acl_enqueue_copy(const acl_enqueue *request, const acl_place *to, const acl_place *from,
                        const size_t region[3]);
/* `pattern_size` is a power of two up to 128, and divides `size`. */
cl_int acl_enqueue_fill(const acl_enqueue *request, const acl_place *to, const void *pattern,
                        size_t pattern_size, size_t size);

cl_int acl_enqueue_map(const acl_enqueue *request, acl_mem *buffer, cl_map_flags flags,
                       size_t offset, size_t size, void **out_pointer);
/* CL_INVALID_VALUE if `pointer` is not mapped from this buffer. */
cl_int acl_enqueue_unmap(const acl_enqueue *request, acl_mem *buffer, void *pointer);
cl_int acl_enqueue_migrate(const acl_enqueue *request, const cl_mem *buffers, cl_uint count,
                           cl_mem_migration_flags flags);

/* For mappings: a copy of `size` bytes that takes over a reference to `mapping`, even on failure.
 */
struct acl_mapping;
cl_int acl_enqueue_mapping_copy(const acl_enqueue *request, const acl_place *to,
                                const acl_place *from, size_t size, struct acl_mapping *mapping);
/* Lets a job of this size run on whichever thread finds it ready. */
void acl_transfer_rate(acl_event *event, size_t size);

#endif
