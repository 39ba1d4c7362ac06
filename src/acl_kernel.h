/* Kernels: their arguments, and turning a launch into a command. */
#ifndef ACL_KERNEL_H
#define ACL_KERNEL_H

#include "acl_queue.h"
#include "acl_tenant.h"
#include "acl_usm.h"

/* The kernel on one device. */
typedef struct acl_kernel_target {
    acl_tenant *tenant; /* NULL if the program has no executable with it for this device */
    const acl_design_kernel *description;
    size_t index;
} acl_kernel_target;

typedef struct acl_kernel_argument {
    bool is_set;
    uint32_t offset; /* in the argument block */
    acl_mem *mem;    /* a buffer, pipe or allocation; observed, not retained */
    const void *pointer;
    size_t local_size;
} acl_kernel_argument;

struct _cl_kernel {
    acl_object object;
    acl_context *context;
    acl_program *program;
    acl_kernel_target *targets; /* in the order of the context's devices */
    /* From the first device that has the kernel; all agree on the arguments. */
    const acl_design_kernel *description;
    size_t argument_count; /* as the application sees it */

    /* The rest is the core's. */
    acl_kernel_argument *arguments;
    size_t unset_count;
    size_t pointer_count; /* of arguments that a launch must resolve */
    bool has_local_arguments;
    unsigned char *block;
    size_t block_size;
    unsigned indirect_kinds;
    struct acl_pointer_list {
        acl_mem **allocations; /* observed */
        size_t count;
    } listed[2]; /* USM, SVM */
};

/* All of these report their own failures. */

/* CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME or CL_INVALID_KERNEL_DEFINITION. */
cl_int acl_kernel_create(acl_program *program, const char *name, acl_kernel **out_kernel);
cl_int acl_kernel_clone(const acl_kernel *kernel, acl_kernel **out_kernel);
/* Accepts NULL. */
void acl_kernel_release(acl_kernel *kernel);

/* NULL if the device is not the context's, or has no executable with this kernel. */
const acl_kernel_target *acl_kernel_target_on(const acl_kernel *kernel, const acl_device *device);
/* CL_KERNEL_WORK_GROUP_SIZE, and CL_KERNEL_LOCAL_MEM_SIZE with the arguments as they are now. */
size_t acl_kernel_work_group_limit(const acl_kernel_target *target);
uint64_t acl_kernel_local_memory_size(const acl_kernel *kernel, const acl_kernel_target *target);

/* These check everything but the kernel handle, since only the description says what is valid. */
cl_int acl_kernel_set_argument(acl_kernel *kernel, cl_uint index, size_t size, const void *value);
/* A USM or SVM pointer, or NULL. */
cl_int acl_kernel_set_pointer(acl_kernel *kernel, cl_uint index, const void *pointer);
void acl_kernel_set_indirect(acl_kernel *kernel, acl_indirect_kind kind, bool allowed);
/* CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, or with `svm` CL_KERNEL_EXEC_INFO_SVM_PTRS. */
cl_int acl_kernel_list_pointers(acl_kernel *kernel, bool svm, void *const *pointers, size_t count);

/* As the application gave it. */
typedef struct acl_ndrange {
    cl_uint dimensions;
    const size_t *offset;
    const size_t *global_size;
    const size_t *local_size;
} acl_ndrange;

/* The queue and the kernel share a context. Checks the executable, the arguments and the range. */
cl_int acl_enqueue_kernel(const acl_enqueue *request, acl_kernel *kernel, const acl_ndrange *range);

#endif
