/* Carries buffers and USM allocations across programming that does not keep the board's memory.
 * Both functions run in a reprogram, which has the board to itself. */
#ifndef ACL_BACKUP_H
#define ACL_BACKUP_H

#include "acl_object.h"
#include "base/error.h"

/* Moves to the host all that the board holds, of every context. */
bool acl_backup_save(acl_device *device, acl_error *error);
/* Moves back what kernels or queued commands count on. The rest returns when it is next used. */
bool acl_backup_restore(acl_device *device, acl_error *error);

#endif
