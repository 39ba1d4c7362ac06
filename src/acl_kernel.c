#include "acl_kernel.h"

#include "acl_argument.h"
#include "acl_context.h"
#include "acl_device.h"
#include "acl_process.h"
#include "acl_program.h"

#include <stdlib.h>
#include <string.h>

static void destroy_kernel(acl_kernel *kernel)
{
    acl_arguments_destroy(kernel);
    for (size_t i = 0; i < kernel->context->device_count; i++)
        acl_tenant_release(kernel->targets[i].tenant);
    acl_program *program = kernel->program;
    acl_object_retire(&kernel->object);
    free(kernel);
    acl_program_detach_kernel(program);
}

void acl_kernel_release(acl_kernel *kernel)
{
    if (kernel && !acl_process_is_forked() && acl_object_drop(&kernel->object))
        destroy_kernel(kernel);
}

static acl_kernel *allocate_kernel(acl_program *program)
{
    acl_context *context = acl_program_context(program);
    acl_kernel *kernel =
        calloc(1, sizeof *kernel + context->device_count * sizeof *kernel->targets);
    if (!kernel)
        return NULL;
    acl_object_init(&kernel->object, ACL_KIND_KERNEL);
    acl_program_attach_kernel(program);
    kernel->context = context;
    kernel->program = program;
    kernel->targets = (acl_kernel_target *)(void *)(kernel + 1);
    return kernel;
}

static bool takes_same_arguments(const acl_design_kernel *a, const acl_design_kernel *b)
{
    const size_t count = acl_design_visible_arguments(a);
    bool same = count == acl_design_visible_arguments(b);
    for (size_t i = 0; same && i < count; i++) {
        const acl_design_argument *x = &a->arguments[i];
        const acl_design_argument *y = &b->arguments[i];
        same = acl_argument_kind_of(x) == acl_argument_kind_of(y) &&
               acl_argument_block_size(x) == acl_argument_block_size(y);
    }
    return same;
}

static cl_int find_targets(acl_kernel *kernel, const char *name, acl_error *error)
{
    const acl_context *context = kernel->context;
    const bool is_offered = acl_program_offers_kernel(kernel->program, name);
    bool has_executable = false;
    for (size_t i = 0; i < context->device_count; i++) {
        acl_tenant *tenant = acl_program_retain_tenant(kernel->program, context->devices[i]);
        const acl_design_kernel *description =
            tenant && is_offered ? acl_design_find_kernel(tenant->design, name) : NULL;
        has_executable |= tenant != NULL;
        if (!description) {
            acl_tenant_release(tenant);
            continue;
        }
        kernel->targets[i] = (acl_kernel_target){tenant, description,
                                                 (size_t)(description - tenant->design->kernels)};
        if (!kernel->description)
            kernel->description = description;
        if (!takes_same_arguments(kernel->description, description)) {
            acl_error_set(error, "kernel %s takes different arguments on different devices", name);
            return CL_INVALID_KERNEL_DEFINITION;
        }
    }
    if (kernel->description)
        return CL_SUCCESS;
    if (!has_executable) {
        acl_error_set(error, "the program has not been built into an executable");
        return CL_INVALID_PROGRAM_EXECUTABLE;
    }
    acl_error_set(error, "the program has no kernel named %s", name);
    return CL_INVALID_KERNEL_NAME;
}

cl_int acl_kernel_create(acl_program *program, const char *name, acl_kernel **out_kernel)
{
    acl_error error = {"out of memory for a kernel"};
    acl_kernel *kernel = allocate_kernel(program);
    cl_int status = kernel ? find_targets(kernel, name, &error) : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS && !acl_arguments_create(kernel))
        status = CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS) {
        *out_kernel = kernel;
        return CL_SUCCESS;
    }
    acl_kernel_release(kernel);
    return acl_fail(acl_program_context(program), status, "%s", error.text);
}

cl_int acl_kernel_clone(const acl_kernel *kernel, acl_kernel **out_kernel)
{
    acl_kernel *clone = NULL;
    const cl_int status = acl_kernel_create(kernel->program, kernel->description->name, &clone);
    if (status != CL_SUCCESS || !clone)
        return status;
    if (!acl_arguments_copy(clone, kernel)) {
        acl_kernel_release(clone);
        return acl_fail(kernel->context, CL_OUT_OF_HOST_MEMORY, "out of memory for a kernel");
    }
    *out_kernel = clone;
    return CL_SUCCESS;
}

const acl_kernel_target *acl_kernel_target_on(const acl_kernel *kernel, const acl_device *device)
{
    for (size_t i = 0; i < kernel->context->device_count; i++) {
        if (kernel->context->devices[i] == device && kernel->targets[i].tenant)
            return &kernel->targets[i];
    }
    return NULL;
}

size_t acl_kernel_work_group_limit(const acl_kernel_target *target)
{
    const uint32_t declared = acl_design_work_group_limit(target->description);
    const uint32_t of_device = target->tenant->device->identity->traits.max_work_group_size;
    /* A design that names a size was built for it, even if it is above the device's. */
    return declared == ACL_DESIGN_UNLIMITED && of_device ? of_device : declared;
}

uint64_t acl_kernel_local_memory_size(const acl_kernel *kernel, const acl_kernel_target *target)
{
    uint64_t size = 0;
    for (size_t i = 0; i < target->description->local_memory_count; i++)
        size += target->description->local_memories[i].static_bytes;
    for (size_t i = 0; i < kernel->argument_count; i++)
        size += kernel->arguments[i].local_size;
    return size;
}
