#include "acl_coherence.h"

#include "acl_context.h"
#include "acl_device.h"

static acl_holders common_holders(const acl_storage *storage)
{
    return atomic_load_explicit(&storage->common_holders, memory_order_acquire);
}

/* Under the storage's lock. */
static bool lacks(const acl_replica *replica, acl_extent extent, acl_holders sources)
{
    acl_extent part;
    acl_holders holders = 0;
    return acl_spans_find_missing(&replica->storage->spans, extent, replica->bit, sources, &part,
                                  &holders);
}

bool acl_replica_is_current(const acl_replica *replica, acl_extent extent)
{
    acl_storage *storage = replica->storage;
    const acl_holders holders = common_holders(storage);
    if (holders != ACL_MIXED_HOLDERS)
        return holders == 0 || (holders & replica->bit);
    pthread_mutex_lock(&storage->lock);
    const bool is_current = !lacks(replica, extent, ACL_ANY_HOLDER);
    pthread_mutex_unlock(&storage->lock);
    return is_current;
}

static bool change(acl_storage *storage, acl_extent extent, acl_span_change how, bool has_room)
{
    pthread_mutex_lock(&storage->lock);
    has_room = has_room || (extent.start == 0 && extent.end == storage->owner->size) ||
               acl_spans_reserve(&storage->spans);
    if (has_room)
        acl_spans_change(&storage->spans, extent, how);
    acl_storage_publish_and_unlock(storage);
    return has_room;
}

static bool claim(const acl_replica *replica, acl_extent extent, bool has_room)
{
    const acl_span_change sole = {.remove = ACL_ANY_HOLDER, .add = replica->bit};
    return common_holders(replica->storage) == replica->bit ||
           change(replica->storage, extent, sole, has_room);
}

void acl_replica_claim(const acl_replica *replica, const acl_mem *mem)
{
    claim(replica, acl_mem_extent(mem), true);
}

bool acl_replica_claim_extent(const acl_replica *replica, acl_extent extent)
{
    return claim(replica, extent, false);
}

void acl_replica_distrust(const acl_replica *replica)
{
    pthread_mutex_lock(&replica->storage->lock);
    acl_spans_drop_redundant(&replica->storage->spans, replica->bit);
    acl_storage_publish_and_unlock(replica->storage);
}

/* Fetching */

/* The host if it is a holder, else one on the same board, else any. Under the storage's lock. */
static acl_replica *nearest_holder(const acl_replica *target, acl_holders holders)
{
    acl_replica *nearest = NULL;
    for (acl_replica *replica = &target->storage->host; replica; replica = replica->next) {
        if (!(replica->bit & holders))
            continue;
        if (!replica->device || replica->device == target->device)
            return replica;
        nearest = replica;
    }
    return nearest;
}

static acl_replica *pin_next_source(const acl_replica *target, acl_extent extent,
                                    acl_holders sources, acl_extent *out_part)
{
    acl_storage *storage = target->storage;
    acl_replica *source = NULL;
    acl_holders holders = 0;
    pthread_mutex_lock(&storage->lock);
    if (acl_spans_find_missing(&storage->spans, extent, target->bit, sources, out_part, &holders))
        source = nearest_holder(target, holders);
    if (source)
        atomic_fetch_add_explicit(&source->pins, 1, memory_order_relaxed);
    pthread_mutex_unlock(&storage->lock);
    return source;
}

/* With `moving` held, which keeps another device from being programmed under a read of it. */
static bool fetch_parts(acl_replica *target, acl_extent extent, acl_holders sources,
                        acl_error *error)
{
    acl_extent part;
    for (acl_replica *source; (source = pin_next_source(target, extent, sources, &part));) {
        /* A source that was overtaken meanwhile does not make the target current. */
        const acl_span_change copied = {.if_any = source->bit, .add = target->bit};
        const bool moved =
            acl_move(acl_address_plus(target->address, part.start),
                     acl_address_plus(source->address, part.start), part.end - part.start, error) &&
            (change(target->storage, part, copied, false) ||
             acl_error_set(error, "out of host memory"));
        acl_replica_unpin(source);
        if (!moved)
            return false;
        extent.start = part.end;
    }
    return true;
}

bool acl_replica_fetch(acl_replica *replica, acl_extent extent, acl_holders sources,
                       acl_error *error)
{
    if (acl_replica_is_current(replica, extent))
        return true;
    pthread_mutex_lock(&replica->storage->moving);
    const bool fetched = fetch_parts(replica, extent, sources, error);
    pthread_mutex_unlock(&replica->storage->moving);
    return fetched;
}

bool acl_replica_update(acl_replica *replica, const acl_mem *mem, acl_error *error)
{
    if (acl_replica_is_current(replica, acl_mem_extent(mem)))
        return true;
    if (!acl_replica_fetch(replica, acl_mem_extent(mem), ACL_ANY_HOLDER, error))
        return false;
    /* The copy is worth keeping if it may save a transfer to another device, or a backup. */
    if (replica->device && mem->context->device_count == 1 &&
        !atomic_load(&replica->device->memory.lost_on_programming))
        acl_storage_trim(replica->storage);
    return true;
}

acl_replica *acl_storage_pin_current(acl_storage *storage, const acl_device *device,
                                     acl_extent extent, acl_error *error)
{
    pthread_mutex_lock(&storage->lock);
    acl_replica *replica = storage->host.next;
    while (replica && (replica->device != device || lacks(replica, extent, ACL_ANY_HOLDER)))
        replica = replica->next;
    if (replica)
        atomic_fetch_add_explicit(&replica->pins, 1, memory_order_relaxed);
    pthread_mutex_unlock(&storage->lock);
    if (replica)
        return replica;
    replica = acl_storage_pin_host(storage, error);
    if (replica && acl_replica_fetch(replica, extent, ACL_ANY_HOLDER, error))
        return replica;
    acl_replica_unpin(replica);
    return NULL;
}

bool acl_replica_evacuate(acl_replica *replica, acl_error *error)
{
    acl_storage *storage = replica->storage;
    const acl_extent whole = acl_mem_extent(storage->owner);
    acl_replica *host = acl_storage_pin_host(storage, error);
    if (!host)
        return false;
    pthread_mutex_lock(&storage->moving);
    const bool saved = fetch_parts(host, whole, replica->bit, error);
    if (saved)
        change(storage, whole, (acl_span_change){.remove = replica->bit}, true);
    pthread_mutex_unlock(&storage->moving);
    acl_replica_unpin(host);
    return saved;
}
