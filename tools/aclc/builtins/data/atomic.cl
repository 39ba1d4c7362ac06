/* The 64-bit atomics. libclc has the 32-bit ones. */
#if WIDTH == 1

#define ATOMIC_UPDATE(name, operation, space, type)                                                \
    BUILTIN type name(volatile space type *p, type value)                                          \
    {                                                                                              \
        return operation(p, value);                                                                \
    }

/* The __sync forms of min and max take only 32 bits. */
#define ATOMIC_EXTREME(choose, space, type)                                                        \
    BUILTIN type atom_##choose(volatile space type *p, type value)                                 \
    {                                                                                              \
        type expected = 0;                                                                         \
        for (;;) {                                                                                 \
            type found = atom_cmpxchg(p, expected, choose(expected, value));                       \
            if (found == expected)                                                                 \
                return found;                                                                      \
            expected = found;                                                                      \
        }                                                                                          \
    }

#define ATOMICS(space, type)                                                                       \
    ATOMIC_UPDATE(atom_add, __sync_fetch_and_add, space, type)                                     \
    ATOMIC_UPDATE(atom_sub, __sync_fetch_and_sub, space, type)                                     \
    ATOMIC_UPDATE(atom_and, __sync_fetch_and_and, space, type)                                     \
    ATOMIC_UPDATE(atom_or, __sync_fetch_and_or, space, type)                                       \
    ATOMIC_UPDATE(atom_xor, __sync_fetch_and_xor, space, type)                                     \
    ATOMIC_UPDATE(atom_xchg, __sync_swap, space, type)                                             \
    BUILTIN type atom_inc(volatile space type *p)                                                  \
    {                                                                                              \
        return atom_add(p, (type)1);                                                               \
    }                                                                                              \
    BUILTIN type atom_dec(volatile space type *p)                                                  \
    {                                                                                              \
        return atom_sub(p, (type)1);                                                               \
    }                                                                                              \
    BUILTIN type atom_cmpxchg(volatile space type *p, type expected, type value)                   \
    {                                                                                              \
        return __sync_val_compare_and_swap(p, expected, value);                                    \
    }                                                                                              \
    ATOMIC_EXTREME(min, space, type)                                                               \
    ATOMIC_EXTREME(max, space, type)

ATOMICS(global, long)
ATOMICS(global, ulong)
ATOMICS(local, long)
ATOMICS(local, ulong)

#endif
