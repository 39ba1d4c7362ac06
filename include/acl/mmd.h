/* The MMD ABI: what a board vendor's shared library exports so that a runtime can move bytes to and
 * from a board, load bitstreams and receive interrupts. Names and values are fixed by the libraries
 * that already exist. A function is required unless its comment says that it is optional. */
#ifndef ACL_MMD_H
#define ACL_MMD_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Exports a function even from a library built with hidden visibility. */
#ifndef AOCL_MMD_CALL
#define AOCL_MMD_CALL __attribute__((visibility("default")))
#endif

/* The newest version of the ABI that this header describes. */
#define AOCL_MMD_VERSION_STRING "2024.2"

/* Bits of AOCL_MMD_MEM_TYPES_SUPPORTED. */
#define AOCL_MMD_PHYSICAL_MEMORY 1
#define AOCL_MMD_SVM_COARSE_GRAIN_BUFFER 2
#define AOCL_MMD_SVM_FINE_GRAIN_BUFFER 4
#define AOCL_MMD_SVM_FINE_GRAIN_SYSTEM 8

/* Bits of the _MEM_CAPABILITIES queries. The others count only together with SUPPORTED. */
#define AOCL_MMD_MEM_CAPABILITY_SUPPORTED 1
#define AOCL_MMD_MEM_CAPABILITY_ATOMIC 2
#define AOCL_MMD_MEM_CAPABILITY_CONCURRENT 4
#define AOCL_MMD_MEM_CAPABILITY_P2P 8

/* Results of the allocation functions. */
#define AOCL_MMD_ERROR_SUCCESS 0
#define AOCL_MMD_ERROR_INVALID_HANDLE (-1)
#define AOCL_MMD_ERROR_OUT_OF_MEMORY (-2)
#define AOCL_MMD_ERROR_UNSUPPORTED_ALIGNMENT (-3)
#define AOCL_MMD_ERROR_UNSUPPORTED_PROPERTY (-4)
#define AOCL_MMD_ERROR_INVALID_POINTER (-5)
#define AOCL_MMD_ERROR_INVALID_MIGRATION_SIZE (-6)

/* Bits of aocl_mmd_interrupt_info.exception_type. */
#define AOCL_MMD_EXCEPTION_ECC_CORRECTABLE 1
#define AOCL_MMD_EXCEPTION_ECC_UNCORRECTABLE 2

/* The direction of a host channel. */
#define AOCL_MMD_CHANNEL_TO_HOST 0
#define AOCL_MMD_CHANNEL_TO_DEVICE 1

/* Bits of aocl_mmd_program_mode_t. */
#define AOCL_MMD_PROGRAM_PRESERVE_GLOBAL_MEM 1
typedef int aocl_mmd_program_mode_t;

/* Identifies a transfer to the status handler. The library never looks behind it. */
typedef void *aocl_mmd_op_t;

typedef struct {
    unsigned lo;
    unsigned hi;
} aocl_mmd_timestamp_t;

typedef struct {
    unsigned long long exception_type;
    void *user_private_info; /* valid during the callback only */
    size_t user_cb;          /* its length in bytes */
} aocl_mmd_interrupt_info;

/* Questions that need no open board, with the type of each answer. */
typedef enum {
    AOCL_MMD_VERSION = 0,            /* string, such as "20.3" or "2024.2" */
    AOCL_MMD_NUM_BOARDS = 1,         /* int */
    AOCL_MMD_BOARD_NAMES = 2,        /* string, names separated by ';' */
    AOCL_MMD_VENDOR_NAME = 3,        /* string */
    AOCL_MMD_VENDOR_ID = 4,          /* int */
    AOCL_MMD_USES_YIELD = 5,         /* int, 1 if progress needs aocl_mmd_yield; from 14.1 */
    AOCL_MMD_MEM_TYPES_SUPPORTED = 6 /* int; from 14.1 */
} aocl_mmd_offline_info_t;

/* Questions about an open board. 9 to 11 exist from version 18.1, the later ones from 20.3. */
typedef enum {
    AOCL_MMD_NUM_KERNEL_INTERFACES = 1,              /* int */
    AOCL_MMD_KERNEL_INTERFACES = 2,                  /* int[] */
    AOCL_MMD_PLL_INTERFACES = 3,                     /* int[], -1 for none */
    AOCL_MMD_MEMORY_INTERFACE = 4,                   /* int, one for all global memories */
    AOCL_MMD_TEMPERATURE = 5,                        /* float, degrees Celsius */
    AOCL_MMD_PCIE_INFO = 6,                          /* string */
    AOCL_MMD_BOARD_NAME = 7,                         /* string */
    AOCL_MMD_BOARD_UNIQUE_ID = 8,                    /* int */
    AOCL_MMD_CONCURRENT_READS = 9,                   /* int */
    AOCL_MMD_CONCURRENT_WRITES = 10,                 /* int */
    AOCL_MMD_CONCURRENT_READS_OR_WRITES = 11,        /* int, 2 for full duplex */
    AOCL_MMD_MIN_HOST_MEMORY_ALIGNMENT = 12,         /* size_t */
    AOCL_MMD_HOST_MEM_CAPABILITIES = 13,             /* unsigned */
    AOCL_MMD_SHARED_MEM_CAPABILITIES = 14,           /* unsigned */
    AOCL_MMD_DEVICE_MEM_CAPABILITIES = 15,           /* unsigned */
    AOCL_MMD_HOST_MEM_CONCURRENT_GRANULARITY = 16,   /* size_t */
    AOCL_MMD_SHARED_MEM_CONCURRENT_GRANULARITY = 17, /* size_t */
    AOCL_MMD_DEVICE_MEM_CONCURRENT_GRANULARITY = 18  /* size_t */
} aocl_mmd_info_t;

/* A property list is NULL, or 32-bit (key, value) pairs followed by a zero key. */
typedef enum {
    AOCL_MMD_MEM_PROPERTIES_GLOBAL_MEMORY = 1,
    AOCL_MMD_MEM_PROPERTIES_MEMORY_BANK = 2,
    AOCL_MMD_MEM_PROPERTIES_BUFFER_LOCATION = 3 /* index of a global memory; from 2024.2 */
} aocl_mmd_mem_properties_t;

typedef enum {
    AOCL_MMD_MIGRATE_TO_HOST = 0,
    AOCL_MMD_MIGRATE_TO_DEVICE = 1
} aocl_mmd_migrate_t;

typedef enum {
    AOCL_MMD_HOSTCHANNEL_PORT_UNKNOWN = -1,
    AOCL_MMD_HOSTCHANNEL_PORT_DATA = 0,
    AOCL_MMD_HOSTCHANNEL_PORT_AVALON_SOP = 1,
    AOCL_MMD_HOSTCHANNEL_PORT_AVALON_EOP = 2,
    AOCL_MMD_HOSTCHANNEL_PORT_AVALON_EMPTY = 3
} aocl_mmd_hostchannel_port_id_t;

/* Callbacks may come from any thread or from a signal handler, and never after close. */

/* Some kernel may need attention. One call can stand for several causes, or for none. */
typedef void (*aocl_mmd_interrupt_handler_fn)(int handle, void *user_data);
typedef void (*aocl_mmd_device_interrupt_handler_fn)(int handle, aocl_mmd_interrupt_info *info,
                                                     void *user_data);
/* The transfer `op` is over; `status` is 0, or < 0 if it failed. */
typedef void (*aocl_mmd_status_handler_fn)(int handle, void *user_data, aocl_mmd_op_t op,
                                           int status);

/* Queries and life cycle. An int result below zero is a failure. `size_written` may be NULL. */

AOCL_MMD_CALL int aocl_mmd_get_offline_info(aocl_mmd_offline_info_t query, size_t size, void *value,
                                            size_t *size_written);
AOCL_MMD_CALL int aocl_mmd_get_info(int handle, aocl_mmd_info_t query, size_t size, void *value,
                                    size_t *size_written);
/* Returns a handle, unique within the library. */
AOCL_MMD_CALL int aocl_mmd_open(const char *name);
AOCL_MMD_CALL int aocl_mmd_close(int handle);

AOCL_MMD_CALL int aocl_mmd_set_interrupt_handler(int handle, aocl_mmd_interrupt_handler_fn handler,
                                                 void *user_data);
/* Optional. */
AOCL_MMD_CALL int
aocl_mmd_set_device_interrupt_handler(int handle, aocl_mmd_device_interrupt_handler_fn handler,
                                      void *user_data);
AOCL_MMD_CALL int aocl_mmd_set_status_handler(int handle, aocl_mmd_status_handler_fn handler,
                                              void *user_data);
/* Lends the caller's thread to the library. Not zero if it did some work. */
AOCL_MMD_CALL int aocl_mmd_yield(int handle);

/* Transfers. With a NULL `op` they block. Otherwise 0 means accepted, and the status handler is
 * called once, perhaps before the function returns. Offsets are bytes within the interface. */

AOCL_MMD_CALL int aocl_mmd_read(int handle, aocl_mmd_op_t op, size_t size, void *destination,
                                int mmd_interface, size_t offset);
AOCL_MMD_CALL int aocl_mmd_write(int handle, aocl_mmd_op_t op, size_t size, const void *source,
                                 int mmd_interface, size_t offset);
AOCL_MMD_CALL int aocl_mmd_copy(int handle, aocl_mmd_op_t op, size_t size, int mmd_interface,
                                size_t source_offset, size_t destination_offset);

/* Programming. `image` is the .acl.fpga.bin section; the result is the handle to use from then on.
 * A library exports `program` from version 18.1, `reprogram` before that, and never both. */

/* A library that cannot keep memory when asked to must fail and change nothing. */
AOCL_MMD_CALL int aocl_mmd_program(int handle, void *image, size_t size,
                                   aocl_mmd_program_mode_t mode);
AOCL_MMD_CALL int aocl_mmd_reprogram(int handle, void *image, size_t size);

/* Host channels: byte queues between host and kernels. Optional, and none of them blocks. */

/* Returns a channel number above zero. */
AOCL_MMD_CALL int aocl_mmd_hostchannel_create(int handle, char *name, size_t queue_size,
                                              int direction);
AOCL_MMD_CALL int aocl_mmd_hostchannel_destroy(int handle, int channel);
/* The head of the queue and the contiguous bytes there: room if sending, data if receiving. */
AOCL_MMD_CALL void *aocl_mmd_hostchannel_get_buffer(int handle, int channel, size_t *available,
                                                    int *status);
/* The same for the signals that travel beside the data. */
AOCL_MMD_CALL void *aocl_mmd_hostchannel_get_sideband_buffer(int handle, int channel,
                                                             aocl_mmd_hostchannel_port_id_t port,
                                                             size_t *available, int *status);
/* Sends or consumes `size` bytes, counted over all ports. Returns how many were taken. */
AOCL_MMD_CALL size_t aocl_mmd_hostchannel_ack_buffer(int handle, int channel, size_t size,
                                                     int *status);

/* Unified shared memory. Optional, from version 20.3. Alignment 0 leaves the choice to the
 * library. `error` is always set, to an AOCL_MMD_ERROR_ value. */

AOCL_MMD_CALL void *aocl_mmd_host_alloc(int *handles, size_t handle_count, size_t size,
                                        size_t alignment, aocl_mmd_mem_properties_t *properties,
                                        int *error);
AOCL_MMD_CALL void *aocl_mmd_shared_alloc(int handle, size_t size, size_t alignment,
                                          aocl_mmd_mem_properties_t *properties, int *error);
AOCL_MMD_CALL void *aocl_mmd_device_alloc(int handle, size_t size, size_t alignment,
                                          aocl_mmd_mem_properties_t *properties, int *error);
AOCL_MMD_CALL int aocl_mmd_free(void *pointer);
AOCL_MMD_CALL int aocl_mmd_shared_migrate(int handle, void *pointer, size_t size,
                                          aocl_mmd_migrate_t destination);

/* Host memory that kernels can reach, perhaps at another address. Optional, before version 20.3. */

AOCL_MMD_CALL void *aocl_mmd_shared_mem_alloc(int handle, size_t size,
                                              unsigned long long *device_address);
AOCL_MMD_CALL void aocl_mmd_shared_mem_free(int handle, void *pointer, size_t size);

/* Device globals by name. Optional and blocking; 0 is success. The names come from Intel's
 * simulator, but aclrt looks for them in every library. `device_address` is the global's address in
 * the autodiscovery string plus the offset into it. */

AOCL_MMD_CALL int aocl_mmd_simulation_device_global_interface_read(int handle, const char *name,
                                                                   void *destination,
                                                                   size_t device_address,
                                                                   size_t size);
AOCL_MMD_CALL int aocl_mmd_simulation_device_global_interface_write(int handle, const char *name,
                                                                    const void *source,
                                                                    size_t device_address,
                                                                    size_t size);

#ifdef __cplusplus
}
#endif

#endif
