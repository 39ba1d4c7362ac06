/* Casts from the generic address space. A generic pointer does not record where it came from, so
 * they cannot fail. */

#define CAST_TO(space)                                                                             \
    space void *cast_to_##space(generic void *p) __asm("__to_" #space);                            \
    space void *cast_to_##space(generic void *p)                                                   \
    {                                                                                              \
        return (space void *)p;                                                                    \
    }

CAST_TO(global)
CAST_TO(local)
CAST_TO(private)

BUILTIN cl_mem_fence_flags get_fence(const generic void *p)
{
    return CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(generic void *p)
{
    return get_fence((const generic void *)p);
}
