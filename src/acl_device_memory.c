#include "acl_device_memory.h"

#include "base/settings.h"

#include <stdlib.h>
#include <string.h>

static bool holds_buffers(const acl_design_memory *memory)
{
    return memory->type != ACL_MEMORY_SHARED_VIRTUAL &&
           (memory->allocation_types == 0 || (memory->allocation_types & ACL_ALLOCATION_DEVICE));
}

/* A buffer at address 0 would look like a null pointer to kernels. */
static uint64_t first_usable_address(const acl_design_memory *memory)
{
    if (memory->start > 0 ||
        acl_setting_flag("CL_ALLOW_GLOBAL_MEM_AT_NULL_ADDRESS_INTELFPGA", false))
        return memory->start;
    return memory->end < ACL_HEAP_ALIGNMENT ? memory->end : ACL_HEAP_ALIGNMENT;
}

uint64_t acl_device_memory_capacity(const acl_design *layout, size_t index)
{
    const acl_design_memory *memory = &layout->memories[index];
    return holds_buffers(memory) ? memory->end - first_usable_address(memory) : 0;
}

size_t acl_device_memory_default(const acl_design *layout)
{
    for (size_t i = 0; i < layout->memory_count; i++) {
        if (holds_buffers(&layout->memories[i]))
            return i;
    }
    return 0;
}

bool acl_device_memory_open(acl_device_memory *memory, const acl_design *layout)
{
    memory->layout = layout;
    memory->heaps = calloc(layout->memory_count + 1, sizeof *memory->heaps);
    bool made = memory->heaps != NULL;
    for (size_t i = 0; made && i < layout->memory_count; i++) {
        const acl_design_memory *part = &layout->memories[i];
        if (acl_device_memory_capacity(layout, i) > 0) {
            memory->heaps[i] = acl_heap_create(first_usable_address(part), part->end);
            made = memory->heaps[i] != NULL;
        }
    }
    if (!made)
        acl_device_memory_close(memory);
    return made;
}

void acl_device_memory_close(acl_device_memory *memory)
{
    for (size_t i = 0; memory->heaps && i < memory->layout->memory_count; i++)
        acl_heap_destroy(memory->heaps[i]);
    free(memory->heaps);
    memory->heaps = NULL;
    memory->layout = NULL;
    atomic_store(&memory->lost_on_programming, false);
}

bool acl_device_memory_locate(const acl_design *layout, uint64_t location, size_t *out_index)
{
    if (layout->memory_count == 1) {
        *out_index = 0;
        return true;
    }
    bool has_ids = false;
    for (size_t i = 0; i < layout->memory_count; i++) {
        const char *id = layout->memories[i].id;
        char *end = NULL;
        has_ids |= id != NULL;
        if (id && strtoull(id, &end, 10) == location && end != id && *end == '\0') {
            *out_index = i;
            return true;
        }
    }
    *out_index = (size_t)location;
    return !has_ids && location < layout->memory_count;
}

bool acl_device_memory_allocate(acl_device_memory *memory, size_t index, uint64_t size,
                                uint64_t *out_address)
{
    if (index >= memory->layout->memory_count || !memory->heaps[index])
        return false;
    pthread_mutex_lock(&memory->lock);
    const bool found = acl_heap_allocate(memory->heaps[index], size, 0, out_address);
    pthread_mutex_unlock(&memory->lock);
    return found;
}

void acl_device_memory_free(acl_device_memory *memory, size_t index, uint64_t address,
                            uint64_t size)
{
    pthread_mutex_lock(&memory->lock);
    acl_heap_free(memory->heaps[index], address, size);
    pthread_mutex_unlock(&memory->lock);
}
