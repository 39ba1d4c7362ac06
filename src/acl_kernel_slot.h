/* One hardware kernel of an image, and the launches that take turns on it.
 *
 * The hardware runs a kernel's launches in order and can hold several. So a launch that waits for
 * nothing but the previous launch of the same kernel is handed over early, which hides the host's
 * latency. Unless a comment says otherwise, all of this runs under the device's lock. */
#ifndef ACL_KERNEL_SLOT_H
#define ACL_KERNEL_SLOT_H

#include "acl_device_op.h"
#include "acl_tenant.h"
#include "board/board.h"

typedef struct acl_kernel_slot {
    acl_tenant *tenant;
    const acl_design_kernel *kernel;
    size_t index;

    acl_list link;     /* among the scheduler's slots, while there are launches */
    acl_list launches; /* of operations, oldest first */
    acl_device_op *next_to_start;
    uint32_t in_flight;
    uint32_t capacity;

    bool draining;
    acl_device_op drain;
    acl_kernel_report drain_cause;
    /* Set once, under the device's tenants lock. */
    size_t printf_memory;
    uint64_t printf_address;
    uint32_t printf_size; /* 0 until there is a buffer */
} acl_kernel_slot;

/* These three need no lock. */
void acl_kernel_slot_init(acl_kernel_slot *slot, acl_tenant *tenant, size_t index);
void acl_kernel_slot_destroy(acl_kernel_slot *slot);
/* Gives a kernel that prints its buffer. False if the board's memory is full. */
bool acl_kernel_slot_reserve_printf(acl_kernel_slot *slot, size_t memory);

/* When a launch is admitted, and when it is taken back unstarted. */
void acl_kernel_slot_add(acl_event *event);
void acl_kernel_slot_remove(acl_event *event);
/* Admits a launch that is not ready yet, if it can follow the one that it waits for. */
void acl_kernel_slot_offer(acl_event *event);

/* Any of these three may end the slot's last launch, and with it the slot. */
void acl_kernel_slot_start(acl_kernel_slot *slot);
void acl_kernel_slot_poll(acl_kernel_slot *slot);
/* After a reset: ends the launches that the hardware had, and those that counted on them. */
void acl_kernel_slot_abort(acl_kernel_slot *slot, cl_int status, const char *cause);

/* The job that empties the printf buffer, which holds no lock, and its end. */
bool acl_kernel_slot_drain(const acl_device_op *drain, acl_error *error);
void acl_kernel_slot_drained(acl_device_op *drain, const char *failure);

#endif
