#include "acl_backup.h"

#include "acl_coherence.h"
#include "acl_context.h"
#include "acl_device.h"

#include <stdlib.h>

/* A replica may be evicted at any time, so what is kept is its owner and where to look for it. */
typedef struct resident {
    acl_context *context;
    acl_mem *owner; /* NULL if it was being destroyed */
    size_t memory;
} resident;

typedef bool (*replica_action)(acl_replica *replica, acl_error *error);

static size_t count_replicas(acl_device_memory *memory)
{
    size_t count = 0;
    ACL_LIST_FOR_EACH (link, &memory->replicas)
        count++;
    return count;
}

/* NULL if memory runs out. */
static resident *retain_residents(acl_device_memory *memory, size_t *out_count)
{
    pthread_mutex_lock(&memory->lock);
    resident *residents = calloc(count_replicas(memory) + 1, sizeof *residents);
    ACL_LIST_FOR_EACH (link, &memory->replicas) {
        const acl_replica *replica = ACL_CONTAINER(link, acl_replica, link);
        acl_mem *owner = replica->storage->owner;
        /* A USM allocation does not hold its context. */
        if (residents && acl_object_try_retain(&owner->context->object))
            residents[(*out_count)++] =
                (resident){owner->context, acl_object_try_retain(&owner->object) ? owner : NULL,
                           replica->memory};
    }
    pthread_mutex_unlock(&memory->lock);
    return residents;
}

static bool act_on(const resident *one, const acl_device *device, replica_action action,
                   acl_error *error)
{
    acl_storage *storage = one->owner->storage;
    pthread_mutex_lock(&storage->lock);
    acl_replica *replica = storage->host.next;
    while (replica && (replica->device != device || replica->memory != one->memory))
        replica = replica->next;
    if (replica)
        atomic_fetch_add(&replica->pins, 1);
    pthread_mutex_unlock(&storage->lock);
    const bool done = !replica || action(replica, error);
    acl_replica_unpin(replica);
    return done;
}

static bool for_each_replica(acl_device *device, replica_action action, acl_error *error)
{
    size_t count = 0;
    resident *residents = retain_residents(&device->memory, &count);
    bool done = residents || acl_error_set(error, "out of host memory");
    for (size_t i = 0; i < count; i++) {
        done = done && (!residents[i].owner || act_on(&residents[i], device, action, error));
        acl_mem_release_quietly(residents[i].owner);
        acl_context_release_quietly(residents[i].context);
    }
    free(residents);
    return done;
}

static bool save(acl_replica *replica, acl_error *error)
{
    replica->displaced = true;
    return acl_replica_evacuate(replica, error);
}

static bool restore(acl_replica *replica, acl_error *error)
{
    const acl_mem *owner = replica->storage->owner;
    const bool is_counted_on = atomic_load(&replica->pins) > 1;
    if (replica->displaced && is_counted_on) {
        if (!acl_replica_fetch(replica, acl_mem_extent(owner), ACL_HOST_HOLDER, error))
            return false;
        /* Any kernel may write to it without saying so. */
        if (owner->type == ACL_MEM_USM_DEVICE) {
            acl_replica_claim(replica, owner);
            acl_storage_trim(replica->storage);
        }
    }
    replica->displaced = false;
    return true;
}

bool acl_backup_save(acl_device *device, acl_error *error)
{
    return for_each_replica(device, save, error) ||
           acl_error_prefix(error, "cannot save the board's memory");
}

bool acl_backup_restore(acl_device *device, acl_error *error)
{
    return for_each_replica(device, restore, error) ||
           acl_error_prefix(error, "cannot restore the board's memory");
}
