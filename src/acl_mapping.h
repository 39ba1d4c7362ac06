/* Mapped regions of buffers. A buffer that uses the application's memory is mapped in place. Any
 * other gets a block for each mapping, which is read on map and written back on unmap. */
#ifndef ACL_MAPPING_H
#define ACL_MAPPING_H

#include "acl_mem.h"

typedef struct acl_mapping acl_mapping;

/* Accepts NULL. Safe under a device's lock. */
void acl_mapping_release(acl_mapping *mapping);
/* Gives up the mappings that the application left. */
void acl_mappings_discard(acl_mem *mem);

#endif
