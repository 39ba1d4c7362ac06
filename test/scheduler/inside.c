#include "inside.h"

#include "acl_device.h"
#include "acl_program.h"

void observe_operations(cl_device_id device, acl_device_op_observer observer, void *data)
{
    pthread_mutex_lock(&device->lock);
    device->scheduler.ops.observer = observer;
    device->scheduler.ops.observer_data = data;
    pthread_mutex_unlock(&device->lock);
}

static bool occupies(cl_device_id device, cl_program program, const acl_occupant *occupant)
{
    acl_tenant *tenant = acl_program_retain_tenant(program, device);
    pthread_mutex_lock(&device->lock);
    const bool is_there = occupant->tenant_id == tenant->id;
    pthread_mutex_unlock(&device->lock);
    acl_tenant_release(tenant);
    return is_there;
}

bool program_is_loaded(cl_device_id device, cl_program program)
{
    return occupies(device, program, &device->residency.loaded);
}

bool program_is_planned(cl_device_id device, cl_program program)
{
    return occupies(device, program, &device->residency.planned);
}

bool keeps_surplus_memory(cl_device_id device)
{
    return acl_pool_has_surplus(&device->event_pool);
}
