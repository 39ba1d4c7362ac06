/* Where the memory of each kind of USM and SVM allocation comes from. */
#ifndef ACL_USM_MEMORY_H
#define ACL_USM_MEMORY_H

#include "acl_mem.h"
#include "base/error.h"

/* Sets the allocation's pointer. acl_usm_destroy returns the memory. */
cl_int acl_usm_obtain(acl_mem *mem, size_t alignment, acl_error *error);

#endif
