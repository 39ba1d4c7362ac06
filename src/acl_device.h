/* A board as an OpenCL device. It is open while any context holds it.
 *
 * Lock order: `open_lock`; then `lock`, of one device at a time; then a buffer's lock; then the
 * locks marked as leaves. A buffer's `moving` lock is taken with none of these held. */
#ifndef ACL_DEVICE_H
#define ACL_DEVICE_H

#include "acl_device_memory.h"
#include "acl_exception.h"
#include "acl_image.h"
#include "acl_progress.h"
#include "acl_reprogram.h"
#include "acl_scheduler.h"
#include "acl_task.h"
#include "base/pool.h"
#include "board/board.h"

/* What only opening the board can tell. */
typedef struct acl_device_facts {
    char board_name[256]; /* from the autodiscovery string */
    acl_board_abilities abilities;
    bool big_endian;
    uint64_t global_memory_size;
    uint64_t max_allocation_size;
} acl_device_facts;

struct _cl_device_id {
    acl_object object;
    unsigned index;
    acl_board *board;
    const acl_board_identity *identity;

    pthread_mutex_t open_lock; /* guards this group, which is constant while the device is open */
    unsigned open_count;
    bool preloaded; /* compiler mode 3: the board is never programmed */
    bool has_facts; /* it has been open before */
    acl_device_facts facts;
    acl_image *found; /* what the ROM described at open; images must match its board and memories */

    pthread_mutex_t lock; /* guards this group, and the queues and events of this device */
    acl_scheduler scheduler;
    acl_residency residency;
    acl_progress progress;
    acl_exceptions exceptions;
    acl_list host_pipes;

    pthread_mutex_t tenants_lock; /* a leaf */
    acl_list tenants;
    uint64_t last_tenant_id;

    acl_device_memory memory;
    acl_pool event_pool;
    acl_task_runner tasks;
};

/* Also makes a forked child's copy of a closed device usable again. */
void acl_device_init(acl_device *device, unsigned index, acl_board *board);

/* Counted. Gives CL_DEVICE_NOT_AVAILABLE, CL_INVALID_VALUE when `preloaded` differs from another
 * context's, or CL_OUT_OF_RESOURCES in a forked child. */
cl_int acl_device_open(acl_device *device, bool preloaded, acl_error *error);
void acl_device_close(acl_device *device);

/* These open the board briefly if they must. */
bool acl_device_get_facts(acl_device *device, acl_device_facts *out_facts);
bool acl_device_is_available(acl_device *device);
int acl_device_temperature(acl_device *device);
/* The image on the board, retained; NULL if the board cannot be opened. */
acl_image *acl_device_retain_loaded_image(acl_device *device);
bool acl_device_reconfigure_pll(acl_device *device, const char *settings, acl_error *error);

bool acl_device_has_svm(const acl_device *device);

#endif
