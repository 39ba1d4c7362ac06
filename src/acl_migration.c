/* clEnqueueMigrateMemObjects. */
#include "acl_coherence.h"
#include "acl_command.h"
#include "acl_context.h"
#include "acl_transfer.h"

typedef struct migrant {
    acl_mem *mem;
    acl_replica *replica;
} migrant;

typedef struct migration {
    bool keeps_contents;
    size_t count;
    migrant migrants[];
} migration;

static size_t bytes_not_in_place(acl_event *event)
{
    const migration *job = acl_event_payload(event);
    size_t size = 0;
    for (const migrant *one = job->migrants; one < job->migrants + job->count; one++)
        size += acl_replica_is_current(one->replica, acl_mem_extent(one->mem)) ? 0 : one->mem->size;
    return size;
}

static bool migration_has_work(acl_event *event)
{
    return bytes_not_in_place(event) > 0;
}

static size_t migration_size(acl_event *event)
{
    const migration *job = acl_event_payload(event);
    size_t size = 0;
    for (size_t i = 0; job->keeps_contents && i < job->count; i++)
        size += job->migrants[i].mem->size;
    return size;
}

static cl_int run_migration(acl_event *event, const acl_device_op *op, acl_error *error)
{
    (void)op;
    const migration *job = acl_event_payload(event);
    for (const migrant *one = job->migrants; one < job->migrants + job->count; one++) {
        if (!job->keeps_contents) {
            acl_replica_claim(one->replica, one->mem);
        } else if (!acl_replica_update(one->replica, one->mem, error)) {
            acl_error_prefix(error, "cannot migrate a buffer of %zu bytes", one->mem->size);
            return CL_OUT_OF_RESOURCES;
        }
    }
    return CL_SUCCESS;
}

static void drop_migration(acl_event *event)
{
    const migration *job = acl_event_payload(event);
    for (const migrant *one = job->migrants; one < job->migrants + job->count; one++) {
        acl_replica_unpin(one->replica);
        acl_mem_release_quietly(one->mem);
    }
}

cl_int acl_enqueue_migrate(const acl_enqueue *request, const cl_mem *buffers, cl_uint count,
                           cl_mem_migration_flags flags)
{
    static const acl_command command = {.has_work = migration_has_work,
                                        .run = run_migration,
                                        .drop = drop_migration,
                                        .size = migration_size};
    acl_event *event = NULL;
    const cl_int status = acl_command_create(request, &command, ACL_DEVICE_OP_MIGRATION,
                                             sizeof(migration) + count * sizeof(migrant), &event);
    if (status != CL_SUCCESS)
        return status;
    migration *job = acl_event_payload(event);
    *job = (migration){.keeps_contents = !(flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)};
    for (cl_uint i = 0; i < count; i++) {
        acl_storage *storage = buffers[i]->storage;
        if (!storage || buffers[i]->is_in_svm)
            continue;
        acl_error error;
        acl_replica *replica = flags & CL_MIGRATE_MEM_OBJECT_HOST
                                   ? acl_storage_pin_host(storage, &error)
                                   : acl_storage_pin_home(storage, event->device, &error);
        if (!replica) {
            acl_command_discard(event);
            return acl_fail(request->queue->context, CL_MEM_OBJECT_ALLOCATION_FAILURE, "%s",
                            error.text);
        }
        acl_object_retain(&buffers[i]->object);
        job->migrants[job->count++] = (migrant){buffers[i], replica};
    }
    return acl_command_submit(request, event);
}
