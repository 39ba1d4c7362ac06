/* Integer built-ins that libclc lacks, gets wrong at the ends of a range, or computes with signed
 * overflow, which the optimiser may assume never happens. */

/* `sign` is LLVM's prefix for the type's signedness. */
#define INTEGER_FUNCTIONS(type, unsigned_type, sign, llvm_type)                                    \
    WIDE(type) llvm_add_##type(WIDE(type), WIDE(type)) INTRINSIC(sign "add.sat", llvm_type);       \
    WIDE(type) llvm_sub_##type(WIDE(type), WIDE(type)) INTRINSIC(sign "sub.sat", llvm_type);       \
    WIDE(type) llvm_cttz_##type(WIDE(type), bool) INTRINSIC("cttz", llvm_type);                    \
    BUILTIN WIDE(type) add_sat(WIDE(type) x, WIDE(type) y)                                         \
    {                                                                                              \
        return llvm_add_##type(x, y);                                                              \
    }                                                                                              \
    BUILTIN WIDE(type) sub_sat(WIDE(type) x, WIDE(type) y)                                         \
    {                                                                                              \
        return llvm_sub_##type(x, y);                                                              \
    }                                                                                              \
    BUILTIN WIDE(unsigned_type) abs_diff(WIDE(type) x, WIDE(type) y)                               \
    {                                                                                              \
        return CAST(WIDE(unsigned_type), max(x, y)) - CAST(WIDE(unsigned_type), min(x, y));        \
    }                                                                                              \
    BUILTIN WIDE(unsigned_type) abs(WIDE(type) x)                                                  \
    {                                                                                              \
        return abs_diff(x, (WIDE(type))0);                                                         \
    }                                                                                              \
    BUILTIN WIDE(type) ctz(WIDE(type) x)                                                           \
    {                                                                                              \
        return llvm_cttz_##type(x, false);                                                         \
    }                                                                                              \
    BUILTIN WIDE(type) mad_hi(WIDE(type) a, WIDE(type) b, WIDE(type) c)                            \
    {                                                                                              \
        WIDE(unsigned_type) high = CAST(WIDE(unsigned_type), mul_hi(a, b));                        \
        return CAST(WIDE(type), high + CAST(WIDE(unsigned_type), c));                              \
    }

INTEGER_FUNCTIONS(char, uchar, "s", "i8")
INTEGER_FUNCTIONS(uchar, uchar, "u", "i8")
INTEGER_FUNCTIONS(short, ushort, "s", "i16")
INTEGER_FUNCTIONS(ushort, ushort, "u", "i16")
INTEGER_FUNCTIONS(int, uint, "s", "i32")
INTEGER_FUNCTIONS(uint, uint, "u", "i32")
INTEGER_FUNCTIONS(long, ulong, "s", "i64")
INTEGER_FUNCTIONS(ulong, ulong, "u", "i64")

#define WIDE_PRODUCTS(type, product, lowest, highest)                                              \
    BUILTIN WIDE(type) mul_hi(WIDE(type) x, WIDE(type) y)                                          \
    {                                                                                              \
        FOR_EACH_LANE (i)                                                                          \
            LANE(x, i) = (type)((product)LANE(x, i) * LANE(y, i) >> 64);                       \
        return x;                                                                                  \
    }                                                                                              \
    BUILTIN WIDE(type) mad_sat(WIDE(type) a, WIDE(type) b, WIDE(type) c)                           \
    {                                                                                              \
        FOR_EACH_LANE (i) {                                                                        \
            product exact = (product)LANE(a, i) * LANE(b, i) + LANE(c, i);                         \
            LANE(a, i) = exact < (lowest) ? (lowest) : exact > (highest) ? (highest) : (type)exact;\
        }                                                                                          \
        return a;                                                                                  \
    }

WIDE_PRODUCTS(long, _BitInt(128), LONG_MIN, LONG_MAX)
WIDE_PRODUCTS(ulong, unsigned _BitInt(128), 0, ULONG_MAX)
