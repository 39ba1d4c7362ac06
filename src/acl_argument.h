/* A kernel's arguments, from clSetKernelArg until a launch copies them. */
#ifndef ACL_ARGUMENT_H
#define ACL_ARGUMENT_H

#include "acl_kernel.h"

typedef enum acl_argument_kind {
    ACL_BY_VALUE,
    ACL_GLOBAL_POINTER,
    ACL_LOCAL_POINTER,
    ACL_PIPE,
    ACL_SAMPLER,
} acl_argument_kind;

static inline acl_argument_kind acl_argument_kind_of(const acl_design_argument *argument)
{
    if (argument->type_qualifiers & ACL_QUALIFIER_PIPE)
        return ACL_PIPE;
    if (argument->category == ACL_ARGUMENT_SAMPLER)
        return ACL_SAMPLER;
    if (argument->address_space == ACL_ADDRESS_SPACE_LOCAL)
        return ACL_LOCAL_POINTER;
    return argument->address_space == ACL_ADDRESS_SPACE_NONE ? ACL_BY_VALUE : ACL_GLOBAL_POINTER;
}

/* The bytes that the hardware takes for it. */
uint32_t acl_argument_block_size(const acl_design_argument *argument);
/* The memory of `layout` that a pointer argument is wired to, or SIZE_MAX if it has none. */
size_t acl_argument_memory(const acl_design_argument *argument, const acl_design *layout);

/* The allocation that `pointer` is in or just past, retained, or NULL. */
acl_mem *acl_argument_find_allocation(acl_context *context, const void *pointer);

/* These two are false if memory runs out. */
bool acl_arguments_create(acl_kernel *kernel);
bool acl_arguments_copy(acl_kernel *to, const acl_kernel *from);
void acl_arguments_destroy(acl_kernel *kernel);

#endif
