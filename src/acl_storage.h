/* The contents of a buffer and its sub-buffers, or of a USM device allocation.
 *
 * The contents may have a replica on the host and one in each memory of each device. Replicas are
 * made when first needed. One that is pinned stays where it is; any other may be given up once
 * other replicas hold all that it does. acl_coherence.h keeps their contents current. */
#ifndef ACL_STORAGE_H
#define ACL_STORAGE_H

#include "acl_mem.h"
#include "acl_move.h"
#include "acl_spans.h"

#define ACL_HOST_HOLDER ((acl_holders)1)
/* Never a replica's bit, so it can stand for "the spans differ". */
#define ACL_MIXED_HOLDERS ((acl_holders)1 << 63)
#define ACL_NO_MEMORY SIZE_MAX

typedef struct acl_replica {
    struct acl_storage *storage;
    struct acl_replica *next;
    acl_device *device; /* NULL on the host */
    size_t memory;
    acl_address address;
    acl_holders bit;
    atomic_uint pins; /* rises from 0 only under the storage's lock */
    acl_list link;    /* among the device's replicas, under the lock of its memory */
    bool displaced;   /* by programming, which alone uses this */
} acl_replica;

typedef struct acl_storage {
    pthread_mutex_t lock;   /* guards the replicas and the spans; never held during a transfer */
    pthread_mutex_t moving; /* held while contents go from one replica to another */
    acl_mem *owner;
    unsigned bank;
    acl_replica host; /* the first of the list; it has no bytes until they are needed */
    bool borrows_host_memory;
    acl_spans spans;
    _Atomic acl_holders common_holders; /* of all bytes, or ACL_MIXED_HOLDERS */
    atomic_uint mapped_in_place;        /* mappings of the application's own memory */
    atomic_size_t wanted_memory;        /* by the kernel that last had it, or ACL_NO_MEMORY */
} acl_storage;

/* Takes its first contents as the owner's flags say. NULL if memory runs out. */
acl_storage *acl_storage_create(acl_mem *owner, void *host_pointer, unsigned bank);
/* Accepts NULL. Safe under a device's lock. */
void acl_storage_destroy(acl_storage *storage);

/* These make the replica if they must, and give NULL if there is no room. */
acl_replica *acl_storage_pin(acl_storage *storage, acl_device *device, size_t memory,
                             acl_error *error);
acl_replica *acl_storage_pin_host(acl_storage *storage, acl_error *error);
/* The replica where the host's writes through this device are most likely to be wanted. */
acl_replica *acl_storage_pin_home(acl_storage *storage, acl_device *device, acl_error *error);

/* Accepts NULL. */
static inline void acl_replica_unpin(acl_replica *replica)
{
    if (replica)
        atomic_fetch_sub_explicit(&replica->pins, 1, memory_order_release);
}

/* Frees the runtime's own copy on the host, if nothing needs it. */
void acl_storage_trim(acl_storage *storage);
/* Unlocks, after a change to the spans. */
void acl_storage_publish_and_unlock(acl_storage *storage);

static inline acl_extent acl_mem_extent(const acl_mem *mem)
{
    return (acl_extent){mem->origin, mem->origin + mem->size};
}

#endif
