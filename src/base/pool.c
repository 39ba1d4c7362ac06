#include "base/pool.h"

#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum {
    MOST_KEPT_BYTES = 8 << 20
};

static size_t class_of(size_t size)
{
    return (size - 1) / ACL_POOL_STEP;
}

static size_t class_size(size_t size_class)
{
    return (size_class + 1) * ACL_POOL_STEP;
}

/* The link is at the end, so that the start of a kept block still says that it is dead. */
static void **link_of(void *block, size_t size_class)
{
    return (void **)(void *)((char *)block + class_size(size_class)) - 1;
}

static void *pop(acl_pool *pool, size_t size_class)
{
    void *block = pool->free_blocks[size_class];
    if (block) {
        ASAN_UNPOISON_MEMORY_REGION(block, class_size(size_class));
        pool->free_blocks[size_class] = *link_of(block, size_class);
        pool->kept_bytes -= class_size(size_class);
    }
    return block;
}

void acl_pool_init(acl_pool *pool)
{
    *pool = (acl_pool){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void *acl_pool_take(acl_pool *pool, size_t size)
{
    const size_t size_class = class_of(size);
    if (size_class >= ACL_POOL_CLASSES)
        return malloc(size);
    pthread_mutex_lock(&pool->lock);
    void *block = pop(pool, size_class);
    pthread_mutex_unlock(&pool->lock);
    return block ? block : malloc(class_size(size_class));
}

void acl_pool_give(acl_pool *pool, void *block, size_t size)
{
    const size_t size_class = class_of(size);
    pthread_mutex_lock(&pool->lock);
    if (size_class < ACL_POOL_CLASSES && pool->kept_bytes < MOST_KEPT_BYTES) {
        *link_of(block, size_class) = pool->free_blocks[size_class];
        pool->free_blocks[size_class] = block;
        pool->kept_bytes += class_size(size_class);
        /* The link stays readable, or the leak checker would not follow it. */
        ASAN_POISON_MEMORY_REGION(block, class_size(size_class) - sizeof(void *));
        block = NULL;
    }
    pthread_mutex_unlock(&pool->lock);
    free(block);
}

void acl_pool_drain(acl_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    for (size_t size_class = 0; size_class < ACL_POOL_CLASSES; size_class++) {
        while (pool->free_blocks[size_class])
            free(pop(pool, size_class));
    }
    pthread_mutex_unlock(&pool->lock);
}
