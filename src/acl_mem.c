#include "acl_mem.h"

#include "acl_context.h"
#include "acl_device.h"
#include "acl_host_pipe.h"
#include "acl_mapping.h"
#include "acl_process.h"
#include "acl_storage.h"
#include "base/memory.h"

#include <stdlib.h>

/* The context owns these, so they do not hold it. */
static bool is_allocation(acl_mem_type type)
{
    return type != ACL_MEM_BUFFER && type != ACL_MEM_PIPE;
}

acl_mem *acl_mem_allocate(acl_context *context, acl_mem_type type, cl_mem_flags flags, size_t size)
{
    acl_mem *mem = calloc(1, sizeof *mem);
    if (!mem)
        return NULL;
    acl_object_init(&mem->object, is_allocation(type) ? ACL_KIND_INTERNAL : ACL_KIND_MEM);
    mem->context = context;
    mem->type = type;
    mem->flags = flags;
    mem->size = size;
    mem->location = ACL_NO_LOCATION;
    acl_list_init(&mem->mappings);
    atomic_init(&mem->observers, 1);
    if (!is_allocation(type))
        acl_object_retain(&context->object);
    return mem;
}

static bool is_shared_with_all_devices(acl_context *context, const void *pointer)
{
    acl_usm_info info;
    bool shared =
        pointer && acl_usm_describe(context, pointer, &info) && info.options.type == ACL_MEM_SVM;
    for (size_t i = 0; shared && i < context->device_count; i++)
        shared = acl_device_has_svm(context->devices[i]);
    return shared;
}

cl_int acl_buffer_create(acl_context *context, const acl_buffer_options *options, acl_mem **out_mem)
{
    if (acl_process_is_forked())
        return acl_fail(context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_mem *mem = acl_mem_allocate(context, ACL_MEM_BUFFER, options->flags, options->size);
    if (mem) {
        mem->pointer = options->flags & CL_MEM_USE_HOST_PTR ? options->host_pointer : NULL;
        mem->is_in_svm = is_shared_with_all_devices(context, mem->pointer);
        mem->location = options->location;
        mem->property_count = options->property_count;
        mem->properties =
            acl_duplicate(options->properties, mem->property_count * sizeof *mem->properties);
        mem->storage = acl_storage_create(mem, options->host_pointer, options->bank);
    }
    if (mem && mem->storage && (mem->properties || mem->property_count == 0)) {
        *out_mem = mem;
        return CL_SUCCESS;
    }
    acl_mem_release(mem);
    return acl_fail(context, CL_OUT_OF_HOST_MEMORY, "out of host memory for a buffer of %zu bytes",
                    options->size);
}

cl_int acl_buffer_create_sub(acl_mem *parent, cl_mem_flags flags, size_t origin, size_t size,
                             acl_mem **out_mem)
{
    if (acl_process_is_forked())
        return acl_fail(parent->context, CL_OUT_OF_RESOURCES, ACL_FORKED_MESSAGE);
    acl_mem *mem = acl_mem_allocate(parent->context, ACL_MEM_BUFFER, flags, size);
    pthread_mutex_lock(&parent->storage->lock);
    const bool made = mem && acl_spans_promise(&parent->storage->spans);
    pthread_mutex_unlock(&parent->storage->lock);
    if (!made) {
        acl_mem_release(mem);
        return acl_fail(parent->context, CL_OUT_OF_HOST_MEMORY, "out of memory for a sub-buffer");
    }
    acl_object_retain(&parent->object);
    mem->parent = parent;
    mem->origin = origin;
    mem->is_in_svm = parent->is_in_svm;
    mem->storage = parent->storage;
    mem->location = parent->location;
    mem->pointer = parent->pointer ? (char *)parent->pointer + origin : NULL;
    *out_mem = mem;
    return CL_SUCCESS;
}

acl_mem *acl_mem_observe(acl_mem *mem)
{
    atomic_fetch_add_explicit(&mem->observers, 1, memory_order_relaxed);
    return mem;
}

void acl_mem_stop_observing(acl_mem *mem)
{
    if (mem && atomic_fetch_sub_explicit(&mem->observers, 1, memory_order_acq_rel) == 1)
        free(mem);
}

/* Destruction */

/* Never put off, so that the board's memory is free as soon as the last command has ended. */
static void give_up_contents(acl_mem *mem)
{
    acl_mappings_discard(mem);
    if (mem->parent) {
        pthread_mutex_lock(&mem->storage->lock);
        acl_spans_withdraw_promise(&mem->storage->spans);
        pthread_mutex_unlock(&mem->storage->lock);
    } else {
        acl_storage_destroy(mem->storage);
    }
}

static bool destruction_calls_out(const acl_mem *mem)
{
    return mem->type == ACL_MEM_PIPE || mem->type == ACL_MEM_USM_HOST ||
           mem->type == ACL_MEM_USM_SHARED || atomic_load(&mem->destructors.newest);
}

/* Returns the parent, whose reference is now the caller's. */
static acl_mem *destroy_object(acl_mem *mem, bool quietly)
{
    acl_context *context = is_allocation(mem->type) ? NULL : mem->context;
    acl_mem *parent = mem->parent;
    if (mem->type == ACL_MEM_PIPE)
        acl_host_pipe_destroy(mem);
    else if (is_allocation(mem->type))
        acl_usm_destroy(mem);
    acl_destructors_run(&mem->destructors, &mem->object);
    acl_object_retire(&mem->object);
    free(mem->properties);
    acl_mem_stop_observing(mem);
    if (context)
        (quietly ? acl_context_release_quietly : acl_context_release)(context);
    return parent;
}

static void run_destruction(acl_task *task)
{
    acl_mem *mem = ACL_CONTAINER(task, acl_mem, destruction);
    acl_context *context = mem->context;
    acl_mem_release(destroy_object(mem, false));
    acl_context_release(context);
}

static bool drop_reference(acl_mem *mem)
{
    acl_usm_table *table = is_allocation(mem->type) ? &mem->context->usm : NULL;
    if (acl_object_drop(&mem->object))
        return true;
    if (table)
        acl_usm_note_release(table);
    return false;
}

void acl_mem_release(acl_mem *mem)
{
    while (mem && !acl_process_is_forked() && drop_reference(mem)) {
        give_up_contents(mem);
        mem = destroy_object(mem, false);
    }
}

void acl_mem_release_quietly(acl_mem *mem)
{
    while (mem && drop_reference(mem)) {
        give_up_contents(mem);
        if (destruction_calls_out(mem)) {
            acl_object_retain(&mem->context->object);
            mem->destruction.run = run_destruction;
            acl_task_post(&mem->context->devices[0]->tasks, &mem->destruction);
            return;
        }
        mem = destroy_object(mem, true);
    }
}
