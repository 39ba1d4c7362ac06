/* Keeps the replicas of a buffer current. Every replica passed in is pinned, and extents count
 * from the start of the storage. What moves contents runs as a job of the replica's device. */
#ifndef ACL_COHERENCE_H
#define ACL_COHERENCE_H

#include "acl_storage.h"

#define ACL_ANY_HOLDER (~(acl_holders)0)

/* These two are safe under a device's lock. */
bool acl_replica_is_current(const acl_replica *replica, acl_extent extent);
/* Records that only this replica has the contents of a buffer or sub-buffer. */
void acl_replica_claim(const acl_replica *replica, const acl_mem *mem);

/* The same for any extent. False if memory runs out. */
bool acl_replica_claim_extent(const acl_replica *replica, acl_extent extent);
/* After a failed write: trusts the other replicas wherever there are any. */
void acl_replica_distrust(const acl_replica *replica);

/* Brings over what it lacks of the extent, from the replicas among `sources`. */
bool acl_replica_fetch(acl_replica *replica, acl_extent extent, acl_holders sources,
                       acl_error *error);
/* Fetches a buffer or sub-buffer from anywhere, and frees a host copy that has served its turn. */
bool acl_replica_update(acl_replica *replica, const acl_mem *mem, acl_error *error);
/* A pinned replica with the current extent, on this device or else on the host; NULL on failure. */
acl_replica *acl_storage_pin_current(acl_storage *storage, const acl_device *device,
                                     acl_extent extent, acl_error *error);
/* Copies to the host what it lacks of this replica's contents, then counts the replica as empty. */
bool acl_replica_evacuate(acl_replica *replica, acl_error *error);

#endif
