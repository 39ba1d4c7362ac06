#include "acl_usm_memory.h"

#include "acl_coherence.h"
#include "acl_context.h"
#include "acl_device.h"

#include <acl/mmd.h>
#include <inttypes.h>
#include <stdlib.h>

/* A 32-bit host has no room in its pointers for tags. */
#define HAS_TAGS (sizeof(void *) == sizeof(uint64_t))
#define DEVICE_INDEX_SHIFT 54
#define DEVICE_ALLOCATION_TAG (UINT64_C(1) << 61)

uint64_t acl_usm_tag_address(const acl_device *device, uint64_t address)
{
    return HAS_TAGS ? address | (uint64_t)device->index << DEVICE_INDEX_SHIFT : address;
}

bool acl_usm_is_device_pointer(const void *pointer)
{
    return (uint64_t)(uintptr_t)pointer / DEVICE_ALLOCATION_TAG == 1;
}

static cl_int obtain_on_device(acl_mem *mem, size_t alignment, acl_error *error)
{
    const acl_design *layout = mem->device->memory.layout;
    size_t memory = acl_device_memory_default(layout);
    if (mem->location != ACL_NO_LOCATION &&
        !acl_device_memory_locate(layout, (uint64_t)mem->location, &memory)) {
        acl_error_set(error, "the board has no memory at buffer location %" PRId64, mem->location);
        return CL_INVALID_VALUE;
    }
    if (alignment > ACL_HEAP_ALIGNMENT) {
        acl_error_set(error, "device memory is aligned to at most %" PRIu64 " bytes",
                      ACL_HEAP_ALIGNMENT);
        return CL_INVALID_VALUE;
    }
    mem->storage = acl_storage_create(mem, NULL, 0);
    if (!mem->storage)
        return CL_OUT_OF_HOST_MEMORY;
    atomic_store(&mem->storage->wanted_memory, memory);
    /* Pinned for life, and always counted as written, since any kernel may reach it. */
    const acl_replica *replica = acl_storage_pin(mem->storage, mem->device, memory, error);
    if (!replica)
        return CL_OUT_OF_RESOURCES;
    acl_replica_claim(replica, mem);
    const uint64_t tagged = acl_usm_tag_address(mem->device, replica->address.on_board);
    mem->pointer = (void *)(uintptr_t)(tagged | DEVICE_ALLOCATION_TAG); // NOLINT(*-int-to-ptr)
    return CL_SUCCESS;
}

static acl_board *lender_of(const acl_mem *mem)
{
    return (mem->device ? mem->device : mem->context->devices[0])->board;
}

/* The memory's index for the board, or -1. A location that is not the host's has no meaning. */
static int host_location(const acl_mem *mem)
{
    const acl_design *layout =
        (mem->device ? mem->device : mem->context->devices[0])->memory.layout;
    const uint32_t kind =
        mem->type == ACL_MEM_USM_HOST ? ACL_ALLOCATION_HOST : ACL_ALLOCATION_SHARED;
    size_t index = 0;
    const bool applies = mem->location != ACL_NO_LOCATION &&
                         acl_device_memory_locate(layout, (uint64_t)mem->location, &index) &&
                         (layout->memories[index].allocation_types & kind);
    return applies ? (int)index : -1;
}

static cl_int explain_refusal(const acl_mem *mem, int code, acl_error *error)
{
    if (code == AOCL_MMD_ERROR_UNSUPPORTED_ALIGNMENT) {
        acl_error_set(error, "the board does not support this alignment");
        return CL_INVALID_VALUE;
    }
    if (code == AOCL_MMD_ERROR_UNSUPPORTED_PROPERTY) {
        acl_error_set(error, "the board does not support a property of this allocation");
        return CL_INVALID_PROPERTY;
    }
    acl_error_set(error, "the board could not allocate %zu bytes of host memory (MMD error %d)",
                  mem->size, code);
    return code == AOCL_MMD_ERROR_OUT_OF_MEMORY ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES;
}

/* A host allocation, or a shared one of no device, is made known to all the context's boards. */
static cl_int obtain_for_all_boards(acl_mem *mem, size_t alignment, acl_error *error)
{
    const acl_context *context = mem->context;
    for (size_t i = 1; i < context->device_count; i++) {
        if (context->devices[i]->identity->library != context->devices[0]->identity->library) {
            acl_error_set(error, "boards of different MMD libraries cannot share host memory");
            return CL_INVALID_OPERATION;
        }
    }
    acl_board **boards = calloc(context->device_count + 1, sizeof(acl_board *));
    if (!boards)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < context->device_count; i++)
        boards[i] = context->devices[i]->board;
    int code = 0;
    mem->pointer = acl_board_allocate_host(boards, context->device_count, mem->size, alignment,
                                           host_location(mem), &code);
    free(boards);
    return mem->pointer ? CL_SUCCESS : explain_refusal(mem, code, error);
}

cl_int acl_usm_obtain(acl_mem *mem, size_t alignment, acl_error *error)
{
    if (mem->type == ACL_MEM_USM_DEVICE)
        return obtain_on_device(mem, alignment, error);
    /* A card reaches only host memory that its library has pinned, so SVM comes from there too. */
    if (mem->type == ACL_MEM_SVM)
        return obtain_for_all_boards(
            mem, alignment > ACL_HEAP_ALIGNMENT ? alignment : ACL_HEAP_ALIGNMENT, error);
    if (mem->type == ACL_MEM_USM_HOST || (!mem->device && mem->context->device_count > 1))
        return obtain_for_all_boards(mem, alignment, error);
    int code = 0;
    mem->pointer =
        acl_board_allocate_shared(lender_of(mem), mem->size, alignment, host_location(mem), &code);
    return mem->pointer ? CL_SUCCESS : explain_refusal(mem, code, error);
}

void acl_usm_destroy(acl_mem *mem)
{
    if (mem->type != ACL_MEM_USM_DEVICE && mem->pointer)
        acl_board_free(lender_of(mem), mem->pointer);
}
