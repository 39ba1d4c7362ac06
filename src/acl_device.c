#include "acl_device.h"

#include "acl_process.h"
#include "base/log.h"

#include <acl/mmd.h>
#include <stdio.h>
#include <string.h>

void acl_device_init(acl_device *device, unsigned index, acl_board *board)
{
    memset(device, 0, sizeof *device);
    acl_object_init(&device->object, ACL_KIND_DEVICE);
    device->index = index;
    device->board = board;
    device->identity = acl_board_identify(board);
    pthread_mutex_init(&device->open_lock, NULL);
    pthread_mutex_init(&device->lock, NULL);
    pthread_mutex_init(&device->tenants_lock, NULL);
    pthread_mutex_init(&device->memory.lock, NULL);
    acl_list_init(&device->memory.replicas);
    acl_list_init(&device->host_pipes);
    acl_list_init(&device->tenants);
    acl_scheduler_init(&device->scheduler);
    acl_pool_init(&device->event_pool);
    acl_task_runner_init(&device->tasks);
}

static void learn_facts(acl_device *device)
{
    const acl_design *design = device->found->design;
    acl_device_facts *facts = &device->facts;
    *facts = (acl_device_facts){.abilities = *acl_board_describe(device->board),
                                .big_endian = design->big_endian};
    snprintf(facts->board_name, sizeof facts->board_name, "%s", design->board);
    for (size_t i = 0; i < design->memory_count; i++) {
        const uint64_t capacity = acl_device_memory_capacity(design, i);
        if (capacity > 0)
            facts->global_memory_size += design->memories[i].end - design->memories[i].start;
        if (capacity > facts->max_allocation_size)
            facts->max_allocation_size = capacity;
    }
    if (!device->has_facts)
        acl_process_watch();
    device->has_facts = true;
}

static bool open_board(acl_device *device, acl_error *error)
{
    const acl_board_listener listener = {acl_progress_interrupt, acl_exceptions_record, device};
    acl_design *resident = NULL;
    if (acl_process_is_exiting())
        return acl_error_set(error, "cannot open board %s: the process is exiting",
                             device->identity->name);
    if (!acl_board_open(device->board, &listener, &resident, error))
        return false;
    device->found = acl_image_from_design(resident);
    if (!device->found || !acl_device_memory_open(&device->memory, resident)) {
        acl_board_close(device->board);
        acl_image_release(device->found);
        device->found = NULL;
        return acl_error_set(error, "cannot open board %s: out of memory", device->identity->name);
    }
    learn_facts(device);

    pthread_mutex_lock(&device->lock);
    acl_scheduler_configure(&device->scheduler, device->facts.abilities.full_duplex);
    acl_residency_open(&device->residency, device->found);
    acl_crew_open(device);
    device->progress.small_jobs_are_quick = false;
    pthread_mutex_unlock(&device->lock);
    return true;
}

static void close_board(acl_device *device)
{
    acl_crew_dismiss(device);
    acl_board_close(device->board);
    pthread_mutex_lock(&device->lock);
    acl_residency_close(&device->residency);
    pthread_mutex_unlock(&device->lock);
    acl_device_memory_close(&device->memory);
    acl_image_release(device->found);
    device->found = NULL;
    acl_pool_trim(&device->event_pool, 0);
}

/* The next two are called with `open_lock` held. */

static bool take_hold(acl_device *device, acl_error *error)
{
    if (!device->found) {
        acl_process_count_open_boards(1);
        if (!open_board(device, error)) {
            acl_process_count_open_boards(-1);
            return false;
        }
    }
    device->open_count++;
    return true;
}

static void let_go(acl_device *device)
{
    /* At exit the board's library may have run its destructors already. */
    if (--device->open_count > 0 || acl_process_is_exiting())
        return;
    close_board(device);
    acl_process_count_open_boards(-1);
}

cl_int acl_device_open(acl_device *device, bool preloaded, acl_error *error)
{
    if (acl_process_is_forked()) {
        acl_error_set(error, ACL_FORKED_MESSAGE);
        return CL_OUT_OF_RESOURCES;
    }
    acl_process_stand_back();
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&device->open_lock);
    if (device->open_count > 0 && device->preloaded != preloaded) {
        acl_error_set(error, "%s is in a context with another compiler mode",
                      device->identity->name);
        status = CL_INVALID_VALUE;
    } else if (!take_hold(device, error)) {
        status = CL_DEVICE_NOT_AVAILABLE;
    } else if (device->open_count == 1) {
        device->preloaded = preloaded;
    }
    pthread_mutex_unlock(&device->open_lock);
    return status;
}

void acl_device_close(acl_device *device)
{
    pthread_mutex_lock(&device->open_lock);
    let_go(device);
    pthread_mutex_unlock(&device->open_lock);
}

/* Holds the device open, with its `open_lock`, until end_visit. */
static bool begin_visit(acl_device *device, acl_error *error)
{
    if (acl_process_is_forked())
        return acl_error_set(error, ACL_FORKED_MESSAGE);
    acl_process_stand_back();
    pthread_mutex_lock(&device->open_lock);
    if (take_hold(device, error))
        return true;
    pthread_mutex_unlock(&device->open_lock);
    acl_debug("%s", error->text);
    return false;
}

static void end_visit(acl_device *device)
{
    let_go(device);
    pthread_mutex_unlock(&device->open_lock);
}

static bool copy_known_facts(acl_device *device, acl_device_facts *out_facts)
{
    /* A forked child has one thread, and may have inherited the lock held. */
    const bool locks = !acl_process_is_forked();
    if (locks)
        pthread_mutex_lock(&device->open_lock);
    const bool known = device->has_facts;
    *out_facts = device->facts;
    if (locks)
        pthread_mutex_unlock(&device->open_lock);
    return known;
}

bool acl_device_get_facts(acl_device *device, acl_device_facts *out_facts)
{
    acl_error error;
    if (copy_known_facts(device, out_facts))
        return true;
    if (!begin_visit(device, &error))
        return false;
    *out_facts = device->facts;
    end_visit(device);
    return true;
}

bool acl_device_is_available(acl_device *device)
{
    acl_error error;
    if (!begin_visit(device, &error))
        return false;
    pthread_mutex_lock(&device->lock);
    const bool faulty = device->scheduler.faulty;
    pthread_mutex_unlock(&device->lock);
    const bool available = !faulty && acl_board_link_is_up(device->board);
    end_visit(device);
    return available;
}

int acl_device_temperature(acl_device *device)
{
    acl_error error;
    if (!begin_visit(device, &error))
        return 0;
    const int degrees = acl_board_temperature(device->board);
    end_visit(device);
    return degrees;
}

acl_image *acl_device_retain_loaded_image(acl_device *device)
{
    acl_error error;
    if (!begin_visit(device, &error))
        return NULL;
    pthread_mutex_lock(&device->lock);
    acl_image *image = acl_image_retain(device->residency.loaded.image);
    pthread_mutex_unlock(&device->lock);
    end_visit(device);
    return image;
}

bool acl_device_has_svm(const acl_device *device)
{
    return (device->identity->memory_types & AOCL_MMD_SVM_COARSE_GRAIN_BUFFER) != 0;
}

bool acl_device_reconfigure_pll(acl_device *device, const char *settings, acl_error *error)
{
    if (!begin_visit(device, error))
        return false;
    /* The lock keeps launches away while the clock changes. */
    pthread_mutex_lock(&device->lock);
    const acl_scheduler *scheduler = &device->scheduler;
    const bool done = scheduler->launches_in_flight > 0 || scheduler->kernel_side_jobs > 0
                          ? acl_error_set(error, "%s is running kernels or being programmed",
                                          device->identity->name)
                          : acl_board_reconfigure_pll(device->board, settings, error);
    pthread_mutex_unlock(&device->lock);
    end_visit(device);
    return done;
}
