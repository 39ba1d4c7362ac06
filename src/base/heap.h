/* Hands out ranges of a board's address space. Operations take logarithmic time in the number of
 * free ranges. Not thread safe. */
#ifndef ACL_BASE_HEAP_H
#define ACL_BASE_HEAP_H

#include <stdbool.h>
#include <stdint.h>

/* Blocks start at multiples of this, and their sizes are rounded up to it. */
#define ACL_HEAP_ALIGNMENT UINT64_C(1024)

typedef struct acl_heap acl_heap;

/* Manages the whole aligned blocks within [start, end). NULL if the host is out of memory. */
acl_heap *acl_heap_create(uint64_t start, uint64_t end);
/* Accepts NULL. */
void acl_heap_destroy(acl_heap *heap);

/* Takes the lowest block at or after `search_from`, or failing that the lowest of all. */
bool acl_heap_allocate(acl_heap *heap, uint64_t size, uint64_t search_from, uint64_t *out_address);
/* Takes back a whole block, with the size it was asked for. Allocates nothing, so cannot fail. */
void acl_heap_free(acl_heap *heap, uint64_t address, uint64_t size);

#endif
