/* Keeps freed blocks for reuse, so that a steady stream of commands never calls malloc. */
#ifndef ACL_BASE_POOL_H
#define ACL_BASE_POOL_H

#include <pthread.h>
#include <stddef.h>

enum {
    ACL_POOL_STEP = 32,
    ACL_POOL_CLASSES = 64,
};

typedef struct acl_pool {
    pthread_mutex_t lock; /* a leaf */
    void *free_blocks[ACL_POOL_CLASSES];
    size_t kept_bytes;
} acl_pool;

void acl_pool_init(acl_pool *pool);
/* NULL if memory runs out. */
void *acl_pool_take(acl_pool *pool, size_t size);
void acl_pool_give(acl_pool *pool, void *block, size_t size);
/* Frees the blocks kept. */
void acl_pool_drain(acl_pool *pool);

#endif
