#include "acl_launch.h"

#include "acl_argument.h"
#include "acl_coherence.h"
#include "acl_command.h"
#include "acl_context.h"
#include "acl_device.h"
#include "acl_host_pipe.h"
#include "acl_kernel_slot.h"
#include "acl_range.h"

#include <inttypes.h>
#include <string.h>

enum {
    LOCAL_ALIGNMENT = 1024,
    PRINTF_ARGUMENTS_SIZE = sizeof(uint64_t) + sizeof(uint32_t),
};

/* The command */

bool acl_launch_needs_migration(acl_event *event)
{
    const acl_launch *launch = acl_launch_of(event);
    for (const acl_launch_use *use = launch->uses; use < launch->uses + launch->use_count; use++) {
        if (use->replica && !acl_replica_is_current(use->replica, acl_mem_extent(use->mem)))
            return true;
    }
    return false;
}

void acl_launch_claim_buffers(const acl_launch *launch)
{
    for (uint32_t i = 0; i < launch->written_count; i++)
        acl_replica_claim(launch->uses[i].replica, launch->uses[i].mem);
}

static cl_int migrate_buffers(acl_event *event, const acl_device_op *op, acl_error *error)
{
    (void)op;
    const acl_launch *launch = acl_launch_of(event);
    for (const acl_launch_use *use = launch->uses; use < launch->uses + launch->use_count; use++) {
        if (use->replica && !acl_replica_update(use->replica, use->mem, error)) {
            acl_error_prefix(error, "cannot move a buffer of %zu bytes to kernel %s",
                             use->mem->size, launch->slot->kernel->name);
            return CL_OUT_OF_RESOURCES;
        }
    }
    return CL_SUCCESS;
}

static void drop_launch(acl_event *event)
{
    acl_launch *launch = acl_launch_of(event);
    for (uint32_t i = 0; i < launch->use_count; i++)
        acl_replica_unpin(launch->uses[i].replica);
    for (uint32_t i = 0; i < launch->use_count; i++)
        acl_mem_release_quietly(launch->uses[i].mem);
    acl_usm_let_go(&event->context->usm, &launch->hold);
}

static const char *kernel_name(acl_event *event)
{
    return acl_launch_of(event)->slot->kernel->name;
}

static const acl_command launch_command = {.use = ACL_USE_LAUNCH,
                                           .has_work = acl_command_always,
                                           .needs_migration = acl_launch_needs_migration,
                                           .run = migrate_buffers,
                                           .drop = drop_launch,
                                           .subject = kernel_name};

/* Filling in the arguments */

typedef struct assembly {
    const acl_kernel *kernel;
    const acl_kernel_target *target;
    acl_device *device;
    acl_launch *launch;
    uint32_t last_use; /* those that are not written fill the list from its end */
    acl_error error;
} assembly;

static void put_argument(assembly *job, size_t index, const void *value)
{
    memcpy(acl_launch_block(job->launch) + job->kernel->arguments[index].offset, value,
           acl_argument_block_size(&job->target->description->arguments[index]));
}

static acl_launch_use *add_use(assembly *job, acl_mem *mem, bool is_written)
{
    acl_launch *launch = job->launch;
    acl_launch_use *use = &launch->uses[is_written ? launch->written_count++ : --job->last_use];
    use->mem = mem;
    return use;
}

static cl_int put_buffer(assembly *job, size_t index, acl_mem *buffer)
{
    const acl_design_argument *declared = &job->target->description->arguments[index];
    acl_launch_use *use = add_use(job, buffer,
                                  !(buffer->flags & CL_MEM_READ_ONLY) &&
                                      declared->address_space != ACL_ADDRESS_SPACE_CONSTANT);
    const size_t memory = acl_argument_memory(declared, job->target->tenant->design);
    if (memory == ACL_NO_MEMORY) {
        acl_error_set(&job->error, "the board has no memory %s", declared->buffer_location);
        return CL_INVALID_KERNEL_ARGS;
    }
    use->replica = acl_storage_pin(buffer->storage, job->device, memory, &job->error);
    if (!use->replica)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    atomic_store_explicit(&buffer->storage->wanted_memory, memory, memory_order_relaxed);
    const uint64_t address =
        acl_usm_tag_address(job->device, use->replica->address.on_board + buffer->origin);
    put_argument(job, index, &address);
    return CL_SUCCESS;
}

static cl_int put_allocation(assembly *job, size_t index, acl_mem *allocation, const void *pointer)
{
    add_use(job, allocation, false);
    if (allocation->type == ACL_MEM_USM_DEVICE && allocation->device != job->device) {
        acl_error_set(&job->error, "it points into another device's memory");
        return CL_INVALID_KERNEL_ARGS;
    }
    const uint64_t address = (uintptr_t)pointer;
    put_argument(job, index, &address);
    return CL_SUCCESS;
}

static bool retain_if_live(acl_mem *mem)
{
    return !atomic_load_explicit(&mem->freed, memory_order_relaxed) &&
           acl_object_try_retain(&mem->object);
}

static cl_int put_memory(assembly *job, size_t index)
{
    const acl_kernel_argument *argument = &job->kernel->arguments[index];
    acl_mem *mem = retain_if_live(argument->mem) ? argument->mem : NULL;
    /* A new allocation may have the address of the one that was freed. */
    if (!mem && argument->pointer)
        mem = acl_argument_find_allocation(job->kernel->context, argument->pointer);
    if (!mem) {
        acl_error_set(&job->error, "its memory has been released");
        return CL_INVALID_KERNEL_ARGS;
    }
    if (mem->is_in_svm)
        return put_allocation(job, index, mem, mem->pointer);
    if (mem->type == ACL_MEM_BUFFER)
        return put_buffer(job, index, mem);
    if (mem->type != ACL_MEM_PIPE)
        return put_allocation(job, index, mem, argument->pointer);
    add_use(job, mem, false);
    return acl_host_pipe_connect(mem, job->target->tenant, &job->error);
}

static uint64_t round_to_local_blocks(uint64_t size)
{
    return (size + LOCAL_ALIGNMENT - 1) / LOCAL_ALIGNMENT * LOCAL_ALIGNMENT;
}

/* After the static variables of its local memory, and the earlier arguments there. */
static cl_int put_local(assembly *job, size_t index)
{
    const acl_design_kernel *description = job->target->description;
    const acl_design_argument *declared = &description->arguments[index];
    const acl_kernel_argument *arguments = job->kernel->arguments;
    if (arguments[index].local_size > declared->local_capacity) {
        acl_error_set(&job->error, "it has room for %" PRIu32 " bytes of local memory, not %zu",
                      declared->local_capacity, arguments[index].local_size);
        return CL_OUT_OF_RESOURCES;
    }
    uint64_t offset = 0;
    for (size_t i = 0; i < description->local_memory_count; i++) {
        if (description->local_memories[i].id == declared->local_id)
            offset = round_to_local_blocks(description->local_memories[i].static_bytes);
    }
    for (size_t i = 0; i < index; i++) {
        if (description->arguments[i].local_id == declared->local_id)
            offset += round_to_local_blocks(arguments[i].local_size);
    }
    const uint32_t value = (uint32_t)offset;
    put_argument(job, index, &value);
    return CL_SUCCESS;
}

static cl_int put_printf_buffer(assembly *job)
{
    acl_kernel_slot *slot = job->launch->slot;
    const acl_design_argument *declared = &slot->kernel->arguments[job->kernel->argument_count];
    if (!acl_kernel_slot_reserve_printf(slot,
                                        acl_argument_memory(declared, slot->tenant->design))) {
        acl_error_set(&job->error, "the board's memory has no room for its printf buffer");
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    }
    unsigned char *end = acl_launch_block(job->launch) + job->kernel->block_size;
    const uint64_t address = acl_usm_tag_address(job->device, slot->printf_address);
    memcpy(end, &address, sizeof address);
    memcpy(end + sizeof address, &slot->printf_size, sizeof slot->printf_size);
    return CL_SUCCESS;
}

static void hold_listed(assembly *job, const struct acl_pointer_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (retain_if_live(list->allocations[i]))
            add_use(job, list->allocations[i], false);
    }
}

static cl_int assemble(assembly *job)
{
    const acl_kernel *kernel = job->kernel;
    memcpy(acl_launch_block(job->launch), kernel->block, kernel->block_size);
    const bool has_pointers = kernel->pointer_count > 0 || kernel->has_local_arguments;
    for (size_t i = 0; has_pointers && i < kernel->argument_count; i++) {
        cl_int status = CL_SUCCESS;
        if (kernel->arguments[i].mem)
            status = put_memory(job, i);
        else if (kernel->arguments[i].local_size)
            status = put_local(job, i);
        if (status != CL_SUCCESS) {
            acl_error_prefix(&job->error, "argument %zu", i);
            return status;
        }
    }
    hold_listed(job, &kernel->listed[0]);
    hold_listed(job, &kernel->listed[1]);
    if (!acl_usm_hold_all(&kernel->context->usm, kernel->indirect_kinds, &job->launch->hold)) {
        acl_error_set(&job->error, "out of host memory");
        return CL_OUT_OF_HOST_MEMORY;
    }
    return job->target->description->printf_count ? put_printf_buffer(job) : CL_SUCCESS;
}

/* Enqueueing */

static cl_int check_ready(assembly *job)
{
    if (!job->target) {
        acl_error_set(&job->error, "its program has no executable for %s",
                      job->device->identity->name);
        return CL_INVALID_PROGRAM_EXECUTABLE;
    }
    if (job->target->description->stream_start) {
        acl_error_set(&job->error, "only a simulator can drive its streaming interface");
        return CL_INVALID_OPERATION;
    }
    for (size_t i = 0; job->kernel->unset_count > 0; i++) {
        if (!job->kernel->arguments[i].is_set) {
            acl_error_set(&job->error, "argument %zu has not been set", i);
            return CL_INVALID_KERNEL_ARGS;
        }
    }
    return CL_SUCCESS;
}

/* Reports its own failures. */
static cl_int create_launch(const acl_enqueue *request, assembly *job,
                            const acl_launch_range *range, uint64_t starts, acl_event **out_event)
{
    const acl_kernel *kernel = job->kernel;
    const size_t use_count =
        kernel->pointer_count + kernel->listed[0].count + kernel->listed[1].count;
    const size_t block_size =
        kernel->block_size + (job->target->description->printf_count ? PRINTF_ARGUMENTS_SIZE : 0);
    const cl_int status = acl_command_create(
        request, &launch_command, ACL_DEVICE_OP_KERNEL,
        sizeof(acl_launch) + use_count * sizeof(acl_launch_use) + block_size, out_event);
    if (status != CL_SUCCESS)
        return status;
    (*out_event)->tenant = acl_tenant_retain(job->target->tenant);
    job->launch = acl_launch_of(*out_event);
    job->last_use = (uint32_t)use_count;
    *job->launch = (acl_launch){.range = *range,
                                .slot = &job->target->tenant->slots[job->target->index],
                                .starts_left = starts,
                                .finishes_left = starts,
                                .block_size = (uint32_t)block_size,
                                .use_count = (uint32_t)use_count};
    for (size_t i = 0; i < use_count; i++)
        job->launch->uses[i] = (acl_launch_use){0};
    return CL_SUCCESS;
}

static cl_int refuse(const assembly *job, cl_int code)
{
    return acl_fail(job->kernel->context, code, "kernel %s: %s", job->kernel->description->name,
                    job->error.text);
}

cl_int acl_enqueue_kernel(const acl_enqueue *request, acl_kernel *kernel, const acl_ndrange *range)
{
    assembly job; /* not zeroed, as its error is large */
    job.kernel = kernel;
    job.device = request->queue->device;
    job.target = acl_kernel_target_on(kernel, job.device);
    acl_launch_range planned;
    uint64_t starts = 0;
    cl_int status = check_ready(&job);
    if (status == CL_SUCCESS)
        status = acl_range_plan(job.target, range, &planned, &starts, &job.error);
    if (status != CL_SUCCESS)
        return refuse(&job, status);
    if (starts == 0)
        return acl_enqueue_nothing(request);

    acl_event *event = NULL;
    status = create_launch(request, &job, &planned, starts, &event);
    if (status != CL_SUCCESS)
        return status;
    status = assemble(&job);
    if (status == CL_SUCCESS)
        return acl_command_submit(request, event);
    acl_command_discard(event);
    return refuse(&job, status);
}
