#include "acl_mapping.h"

#include "acl_coherence.h"
#include "acl_command.h"
#include "acl_context.h"
#include "acl_transfer.h"
#include "base/memory.h"

#include <stdlib.h>

struct acl_mapping {
    acl_list link;
    atomic_uint references; /* the buffer's list, and commands */
    acl_storage *in_place;  /* NULL if `pointer` is a block of its own */
    void *pointer;
    size_t offset; /* in the buffer */
    size_t size;
    cl_map_flags flags;
};

static bool is_for_writing(const acl_mapping *mapping)
{
    return (mapping->flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
}

static bool needs_contents(const acl_mapping *mapping)
{
    return !(mapping->flags & CL_MAP_WRITE_INVALIDATE_REGION);
}

static acl_mapping *create_mapping(acl_mem *buffer, cl_map_flags flags, size_t offset, size_t size)
{
    acl_mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return NULL;
    *mapping = (acl_mapping){.references = 1, .offset = offset, .size = size, .flags = flags};
    if (buffer->pointer) {
        mapping->in_place = buffer->storage;
        mapping->pointer = (char *)buffer->pointer + offset;
        atomic_fetch_add(&buffer->storage->mapped_in_place, 1);
        return mapping;
    }
    mapping->pointer = acl_allocate_for_transfers(size);
    if (mapping->pointer)
        return mapping;
    free(mapping);
    return NULL;
}

static acl_mapping *retain(acl_mapping *mapping)
{
    atomic_fetch_add(&mapping->references, 1);
    return mapping;
}

void acl_mapping_release(acl_mapping *mapping)
{
    if (!mapping || atomic_fetch_sub(&mapping->references, 1) != 1)
        return;
    if (mapping->in_place)
        atomic_fetch_sub(&mapping->in_place->mapped_in_place, 1);
    else
        free(mapping->pointer);
    free(mapping);
}

void acl_mappings_discard(acl_mem *mem)
{
    for (acl_list *link; (link = acl_list_pop(&mem->mappings));)
        acl_mapping_release(ACL_CONTAINER(link, acl_mapping, link));
}

static void list_mapping(acl_mem *buffer, acl_mapping *mapping)
{
    pthread_mutex_lock(&buffer->storage->lock);
    acl_list_append(&buffer->mappings, &mapping->link);
    atomic_fetch_add(&buffer->map_count, 1);
    pthread_mutex_unlock(&buffer->storage->lock);
}

static acl_mapping *unlist_mapping(acl_mem *buffer, const void *pointer)
{
    acl_mapping *found = NULL;
    pthread_mutex_lock(&buffer->storage->lock);
    ACL_LIST_FOR_EACH (link, &buffer->mappings) {
        acl_mapping *mapping = ACL_CONTAINER(link, acl_mapping, link);
        if (mapping->pointer == pointer) {
            found = mapping;
            acl_list_remove(link);
            atomic_fetch_sub(&buffer->map_count, 1);
            break;
        }
    }
    pthread_mutex_unlock(&buffer->storage->lock);
    return found;
}

/* Mapping in place */

typedef struct handover {
    acl_mem *buffer;
    acl_mapping *mapping;
    bool fetches;
} handover;

static cl_int run_handover(acl_event *event, const acl_device_op *op, acl_error *error)
{
    (void)op;
    const handover *job = acl_event_payload(event);
    acl_replica *host = &job->buffer->storage->host;
    const size_t start = job->buffer->origin + job->mapping->offset;
    const acl_extent extent = {start, start + job->mapping->size};
    if (job->fetches && !acl_replica_fetch(host, extent, ACL_ANY_HOLDER, error)) {
        acl_error_prefix(error, "cannot map %zu bytes", job->mapping->size);
        return CL_OUT_OF_RESOURCES;
    }
    if (!is_for_writing(job->mapping) || acl_replica_claim_extent(host, extent))
        return CL_SUCCESS;
    acl_error_set(error, "out of host memory for a mapping");
    return CL_OUT_OF_HOST_MEMORY;
}

static size_t handover_size(acl_event *event)
{
    const handover *job = acl_event_payload(event);
    return job->fetches ? job->mapping->size : 0;
}

static void drop_handover(acl_event *event)
{
    const handover *job = acl_event_payload(event);
    acl_mapping_release(job->mapping);
    acl_mem_release_quietly(job->buffer);
}

static cl_int enqueue_handover(const acl_enqueue *request, acl_mem *buffer, acl_mapping *mapping,
                               bool fetches)
{
    static const acl_command command = {.has_work = acl_command_always,
                                        .run = run_handover,
                                        .drop = drop_handover,
                                        .size = handover_size};
    acl_event *event = NULL;
    const cl_int status =
        acl_command_create(request, &command, fetches ? ACL_DEVICE_OP_READ : ACL_DEVICE_OP_HOST,
                           sizeof(handover), &event);
    if (status != CL_SUCCESS)
        return status;
    acl_object_retain(&buffer->object);
    *(handover *)acl_event_payload(event) = (handover){buffer, retain(mapping), fetches};
    acl_transfer_rate(event, handover_size(event));
    return acl_command_submit(request, event);
}

/* The commands */

static cl_int enqueue_exchange(const acl_enqueue *request, acl_mem *buffer, acl_mapping *mapping,
                               bool maps)
{
    if (mapping->in_place)
        return enqueue_handover(request, buffer, mapping, maps && needs_contents(mapping));
    const acl_place region = {.buffer = buffer, .offset = mapping->offset};
    const acl_place block = {.pointer = mapping->pointer};
    const bool copies = maps ? needs_contents(mapping) : is_for_writing(mapping);
    return acl_enqueue_mapping_copy(request, maps ? &block : &region, maps ? &region : &block,
                                    copies ? mapping->size : 0, retain(mapping));
}

cl_int acl_enqueue_map(const acl_enqueue *request, acl_mem *buffer, cl_map_flags flags,
                       size_t offset, size_t size, void **out_pointer)
{
    acl_mapping *mapping = create_mapping(buffer, flags, offset, size);
    if (!mapping)
        return acl_fail(buffer->context, CL_MAP_FAILURE,
                        "out of host memory for a mapping of %zu bytes", size);
    const cl_int status = enqueue_exchange(request, buffer, mapping, true);
    if (status != CL_SUCCESS) {
        acl_mapping_release(mapping);
        return status;
    }
    *out_pointer = mapping->pointer;
    list_mapping(buffer, mapping);
    return CL_SUCCESS;
}

cl_int acl_enqueue_unmap(const acl_enqueue *request, acl_mem *buffer, void *pointer)
{
    acl_mapping *mapping = unlist_mapping(buffer, pointer);
    if (!mapping)
        return acl_fail(buffer->context, CL_INVALID_VALUE, "%p is not mapped from this buffer",
                        pointer);
    const cl_int status = enqueue_exchange(request, buffer, mapping, false);
    /* What the application wrote is not lost: it can unmap again. */
    if (status != CL_SUCCESS)
        list_mapping(buffer, mapping);
    else
        acl_mapping_release(mapping);
    return status;
}
