#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    LARGEST_TYPE = 128,
    HUGE_PAGE = 2 << 20,
};

void *acl_allocate_for_transfers(size_t size)
{
    const bool large = size >= 2 * HUGE_PAGE;
    void *memory = NULL;
    if (posix_memalign(&memory, large ? HUGE_PAGE : LARGEST_TYPE, size ? size : 1) != 0)
        return NULL;
    /* Page faults cost more than the copy that follows. This is only advice, so it may fail. */
    if (large)
        madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

void *acl_duplicate(const void *bytes, size_t size)
{
    void *copy = size ? malloc(size) : NULL;
    return copy ? memcpy(copy, bytes, size) : NULL;
}
