/* Carries a board's exceptions, such as ECC errors, from its interrupt to the application. */
#ifndef ACL_EXCEPTION_H
#define ACL_EXCEPTION_H

#include "acl_object.h"

typedef void(CL_CALLBACK *acl_exception_callback)(cl_ulong type, const void *details, size_t size,
                                                  void *data);

enum {
    ACL_EXCEPTION_SLOTS = 16,
    ACL_EXCEPTION_DETAIL_BYTES = 1024,
};

/* Fixed room, because the interrupt may be a signal handler, which cannot allocate. */
typedef struct acl_exception_slot {
    atomic_uint state;
    uint64_t type;
    size_t size;
    unsigned char details[ACL_EXCEPTION_DETAIL_BYTES];
} acl_exception_slot;

typedef struct acl_exceptions {
    acl_exception_callback callback;
    void *data;
    cl_ulong mask;
    atomic_bool pending;
    atomic_uint next_slot;
    acl_exception_slot slots[ACL_EXCEPTION_SLOTS];
} acl_exceptions;

/* Replaces the device's callback. The device need not be open. */
void acl_exceptions_listen(acl_device *device, cl_ulong mask, acl_exception_callback callback,
                           void *data);
/* The board's listener; safe in a signal handler. */
void acl_exceptions_record(void *device, uint64_t type, const void *details, size_t size);
/* Posts a callback for each recorded exception. Under the device's lock. */
void acl_exceptions_deliver(acl_device *device);

#endif
