/* Programs, and the image each holds per device. */
#ifndef ACL_PROGRAM_H
#define ACL_PROGRAM_H

#include "acl_object.h"
#include "acl_tenant.h"

/* A program begins with its acl_object. */
acl_context *acl_program_context(const acl_program *program);
/* The program's executable on this device, retained (see acl_tenant_release), or NULL. */
acl_tenant *acl_program_retain_tenant(acl_program *program, const acl_device *device);

/* A kernel holds a reference to its program, which cannot be built again meanwhile. */
void acl_program_attach_kernel(acl_program *program);
void acl_program_detach_kernel(acl_program *program);

#endif
