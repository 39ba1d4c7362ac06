/* Integers of 2 to 64 bits, under the names of Intel's header: int5_t, uint48_t and so on. */
#ifndef __ACL_IHC_APINT_H
#define __ACL_IHC_APINT_H
#pragma clang system_header
#pragma OPENCL EXTENSION cl_intel_arbitrary_precision_integers : enable

// clang-format off
#define __acl_integer(bits)                                                                        \
    typedef _BitInt(bits) int##bits##_t;                                                           \
    typedef unsigned _BitInt(bits) uint##bits##_t;
#define __acl_ten_integers(tens)                                                                   \
    __acl_integer(tens##0) __acl_integer(tens##1) __acl_integer(tens##2) __acl_integer(tens##3)    \
    __acl_integer(tens##4) __acl_integer(tens##5) __acl_integer(tens##6) __acl_integer(tens##7)    \
    __acl_integer(tens##8) __acl_integer(tens##9)

typedef unsigned _BitInt(1) uint1_t;
__acl_integer(2) __acl_integer(3) __acl_integer(4) __acl_integer(5)
__acl_integer(6) __acl_integer(7) __acl_integer(8) __acl_integer(9)
__acl_ten_integers(1) __acl_ten_integers(2) __acl_ten_integers(3)
__acl_ten_integers(4) __acl_ten_integers(5)
__acl_integer(60) __acl_integer(61) __acl_integer(62) __acl_integer(63) __acl_integer(64)
// clang-format on

#endif
