#include "acl_storage.h"

#include "acl_device.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

acl_storage *acl_storage_create(acl_mem *owner, void *host_pointer, unsigned bank)
{
    acl_storage *storage = calloc(1, sizeof *storage);
    if (!storage)
        return NULL;
    storage->borrows_host_memory = host_pointer && (owner->flags & CL_MEM_USE_HOST_PTR);
    unsigned char *bytes = host_pointer;
    if (host_pointer && !storage->borrows_host_memory) {
        bytes = acl_allocate_for_transfers(owner->size);
        if (!bytes) {
            free(storage);
            return NULL;
        }
        memcpy(bytes, host_pointer, owner->size);
    }
    pthread_mutex_init(&storage->lock, NULL);
    pthread_mutex_init(&storage->moving, NULL);
    storage->owner = owner;
    storage->bank = bank;
    storage->host.storage = storage;
    storage->host.address.bytes = bytes;
    storage->host.bit = ACL_HOST_HOLDER;
    acl_spans_init(&storage->spans, owner->size, bytes ? ACL_HOST_HOLDER : 0);
    atomic_init(&storage->common_holders, storage->spans.only.holders);
    atomic_init(&storage->wanted_memory, ACL_NO_MEMORY);
    return storage;
}

void acl_storage_publish_and_unlock(acl_storage *storage)
{
    const acl_spans *spans = &storage->spans;
    atomic_store_explicit(&storage->common_holders,
                          spans->count == 1 ? spans->items[0].holders : ACL_MIXED_HOLDERS,
                          memory_order_release);
    pthread_mutex_unlock(&storage->lock);
}

/* Under the locks of the storage and of the device's memory. */
static void destroy_replica(acl_replica *replica)
{
    acl_replica *previous = &replica->storage->host;
    while (previous->next != replica)
        previous = previous->next;
    previous->next = replica->next;
    acl_list_remove(&replica->link);
    acl_heap_free(replica->device->memory.heaps[replica->memory], replica->address.on_board,
                  replica->storage->owner->size);
    free(replica);
}

void acl_storage_destroy(acl_storage *storage)
{
    if (!storage)
        return;
    pthread_mutex_lock(&storage->lock);
    while (storage->host.next) {
        acl_device_memory *memory = &storage->host.next->device->memory;
        pthread_mutex_lock(&memory->lock);
        destroy_replica(storage->host.next);
        pthread_mutex_unlock(&memory->lock);
    }
    pthread_mutex_unlock(&storage->lock);
    if (!storage->borrows_host_memory)
        free(storage->host.address.bytes);
    acl_spans_destroy(&storage->spans);
    pthread_mutex_destroy(&storage->lock);
    pthread_mutex_destroy(&storage->moving);
    free(storage);
}

/* Giving replicas up */

/* Under the storage's lock. True if the replica now holds nothing. */
static bool relieve(acl_replica *replica)
{
    acl_spans *spans = &replica->storage->spans;
    return atomic_load_explicit(&replica->pins, memory_order_acquire) == 0 &&
           !acl_spans_has_sole_holder(spans, replica->bit) &&
           acl_spans_drop_redundant(spans, replica->bit);
}

static void evict_redundant_replicas(acl_device_memory *memory, size_t index)
{
    pthread_mutex_lock(&memory->lock);
    ACL_LIST_FOR_EACH (link, &memory->replicas) {
        acl_replica *replica = ACL_CONTAINER(link, acl_replica, link);
        acl_storage *storage = replica->storage;
        /* Only a try, as this is against the order of locks. */
        if (replica->memory != index || pthread_mutex_trylock(&storage->lock) != 0)
            continue;
        if (relieve(replica))
            destroy_replica(replica);
        acl_storage_publish_and_unlock(storage);
    }
    pthread_mutex_unlock(&memory->lock);
}

void acl_storage_trim(acl_storage *storage)
{
    unsigned char *unneeded = NULL;
    pthread_mutex_lock(&storage->lock);
    if (storage->host.address.bytes && !storage->borrows_host_memory && relieve(&storage->host)) {
        unneeded = storage->host.address.bytes;
        storage->host.address.bytes = NULL;
    }
    acl_storage_publish_and_unlock(storage);
    free(unneeded);
}

/* Making replicas */

static acl_holders unused_bit(const acl_storage *storage)
{
    acl_holders used = ACL_MIXED_HOLDERS;
    for (const acl_replica *replica = &storage->host; replica; replica = replica->next)
        used |= replica->bit;
    return ~used & (used + 1);
}

static bool take_room(acl_replica *replica)
{
    acl_device_memory *memory = &replica->device->memory;
    acl_heap *heap = memory->heaps[replica->memory];
    const acl_design_memory *part = &memory->layout->memories[replica->memory];
    const unsigned bank = replica->storage->bank;
    const uint64_t search_from = bank ? part->banks[(bank - 1) % part->bank_count].start : 0;
    pthread_mutex_lock(&memory->lock);
    const bool found = heap && acl_heap_allocate(heap, replica->storage->owner->size, search_from,
                                                 &replica->address.on_board);
    if (found)
        acl_list_append(&memory->replicas, &replica->link);
    pthread_mutex_unlock(&memory->lock);
    return found;
}

static acl_replica *create_replica(acl_storage *storage, acl_device *device, size_t memory)
{
    acl_replica *replica = calloc(1, sizeof *replica);
    if (!replica)
        return NULL;
    replica->storage = storage;
    replica->device = device;
    replica->memory = memory;
    replica->address.board = device->board;
    replica->bit = unused_bit(storage);
    if (!replica->bit || !take_room(replica)) {
        free(replica);
        return NULL;
    }
    replica->next = storage->host.next;
    storage->host.next = replica;
    return replica;
}

static acl_replica *try_to_pin(acl_storage *storage, acl_device *device, size_t memory)
{
    pthread_mutex_lock(&storage->lock);
    acl_replica *replica = storage->host.next;
    while (replica && (replica->device != device || replica->memory != memory))
        replica = replica->next;
    if (!replica)
        replica = create_replica(storage, device, memory);
    if (replica)
        atomic_fetch_add_explicit(&replica->pins, 1, memory_order_relaxed);
    pthread_mutex_unlock(&storage->lock);
    return replica;
}

acl_replica *acl_storage_pin(acl_storage *storage, acl_device *device, size_t memory,
                             acl_error *error)
{
    const acl_design *layout = device->memory.layout;
    if (memory >= layout->memory_count) {
        acl_error_set(error, "%s has no global memory", device->identity->name);
        return NULL;
    }
    acl_replica *replica = try_to_pin(storage, device, memory);
    if (replica)
        return replica;
    evict_redundant_replicas(&device->memory, memory);
    replica = try_to_pin(storage, device, memory);
    if (!replica)
        acl_error_set(error, "memory %s of %s has no room for %zu bytes",
                      layout->memories[memory].name, device->identity->name, storage->owner->size);
    return replica;
}

acl_replica *acl_storage_pin_host(acl_storage *storage, acl_error *error)
{
    acl_replica *host = &storage->host;
    pthread_mutex_lock(&storage->lock);
    if (!host->address.bytes)
        host->address.bytes = acl_allocate_for_transfers(storage->owner->size);
    const bool exists = host->address.bytes != NULL;
    atomic_fetch_add_explicit(&host->pins, exists, memory_order_relaxed);
    pthread_mutex_unlock(&storage->lock);
    if (!exists)
        acl_error_set(error, "out of host memory for a copy of %zu bytes", storage->owner->size);
    return exists ? host : NULL;
}

/* ACL_NO_MEMORY for the host. */
static size_t home_memory(const acl_storage *storage, const acl_design *layout)
{
    const acl_mem *owner = storage->owner;
    size_t memory = atomic_load_explicit(&storage->wanted_memory, memory_order_relaxed);
    if (memory < layout->memory_count)
        return memory;
    if (owner->location != ACL_NO_LOCATION &&
        acl_device_memory_locate(layout, (uint64_t)owner->location, &memory))
        return memory;
    /* Only a kernel can tell which memory it is meant for. */
    if (owner->flags & CL_MEM_HETEROGENEOUS_INTELFPGA)
        return ACL_NO_MEMORY;
    return acl_device_memory_default(layout);
}

acl_replica *acl_storage_pin_home(acl_storage *storage, acl_device *device, acl_error *error)
{
    const size_t memory = home_memory(storage, device->memory.layout);
    if (memory >= device->memory.layout->memory_count || !device->memory.heaps[memory])
        return acl_storage_pin_host(storage, error);
    return acl_storage_pin(storage, device, memory, error);
}
