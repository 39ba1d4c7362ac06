/* Work-group functions. Each item puts its value in a slot, the first combines them, and each takes
 * its result. The last barrier keeps the next call from overwriting a slot that is still needed. */

local void *__acl_group_scratch(void);

#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE)
#define ADD(a, b) ((a) + (b))

/* `index` is the slot of running totals that holds this item's result, or -1 for the identity. */
#define WORK_GROUP_OPERATION(type, operation, combine, identity)                                   \
    HELPER type running_##operation(type x, long index)                                            \
    {                                                                                              \
        local type *slots = __acl_group_scratch();                                                 \
        slots[get_local_linear_id()] = x;                                                          \
        SYNCHRONISE();                                                                             \
        if (get_local_linear_id() == 0) {                                                          \
            for (size_t i = 1; i < group_size(); i++)                                              \
                slots[i] = combine(slots[i - 1], slots[i]);                                        \
        }                                                                                          \
        SYNCHRONISE();                                                                             \
        x = index < 0 ? (type)(identity) : slots[index];                                           \
        SYNCHRONISE();                                                                             \
        return x;                                                                                  \
    }                                                                                              \
    BUILTIN type work_group_reduce_##operation(type x)                                             \
    {                                                                                              \
        return running_##operation(x, group_size() - 1);                                           \
    }                                                                                              \
    BUILTIN type work_group_scan_inclusive_##operation(type x)                                     \
    {                                                                                              \
        return running_##operation(x, get_local_linear_id());                                      \
    }                                                                                              \
    BUILTIN type work_group_scan_exclusive_##operation(type x)                                     \
    {                                                                                              \
        return running_##operation(x, get_local_linear_id() - 1);                                  \
    }

#define WORK_GROUP_FUNCTIONS(type, least, greatest)                                                \
    WORK_GROUP_OPERATION(type, add, ADD, 0)                                                        \
    WORK_GROUP_OPERATION(type, min, min, greatest)                                                 \
    WORK_GROUP_OPERATION(type, max, max, least)                                                    \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y, size_t z)                    \
    {                                                                                              \
        local type *slot = __acl_group_scratch();                                                  \
        if (get_local_linear_id() == x + get_local_size(0) * (y + get_local_size(1) * z))          \
            *slot = value;                                                                         \
        SYNCHRONISE();                                                                             \
        value = *slot;                                                                             \
        SYNCHRONISE();                                                                             \
        return value;                                                                              \
    }                                                                                              \
    BUILTIN type work_group_broadcast(type value, size_t x, size_t y)                              \
    {                                                                                              \
        return work_group_broadcast(value, x, y, 0);                                               \
    }                                                                                              \
    BUILTIN type work_group_broadcast(type value, size_t x)                                        \
    {                                                                                              \
        return work_group_broadcast(value, x, 0, 0);                                               \
    }

FOR_EACH_COLLECTIVE_TYPE(WORK_GROUP_FUNCTIONS)

BUILTIN int work_group_all(int predicate)
{
    return work_group_reduce_min((int)(predicate != 0));
}

BUILTIN int work_group_any(int predicate)
{
    return work_group_reduce_max((int)(predicate != 0));
}
