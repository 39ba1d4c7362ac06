/* Turns ready commands into groups of device operations, in an order that saves reprograms. All of
 * it runs under the device's lock. */
#ifndef ACL_ADMISSION_H
#define ACL_ADMISSION_H

#include "acl_object.h"

/* Admits, holds, cancels or retires each ready command. */
void acl_admission_take_ready(acl_device *device);
/* Admits the commands held for the next image, if the planned one is no longer in use. */
void acl_admission_release_held(acl_device *device);
/* Queues the command's operations, or ends it if it needs none. */
void acl_admission_admit(acl_event *event);
/* Takes back the operations that the command has left, none of which has started. */
void acl_admission_revoke(acl_event *event);
/* For a use that is about to start: if its image is not on the board after all, because programming
 * or a reset has failed, makes it ready again and returns true. */
bool acl_admission_turn_back(acl_event *event);

#endif
