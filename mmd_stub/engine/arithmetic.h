/* A thread's floating-point environment. The application may have changed its rounding, or made it
 * flush or trap, and a new thread inherits that. On x86-64 this needs no libm, whose loading would
 * delay the first kernel. */
#ifndef STUB_ENGINE_ARITHMETIC_H
#define STUB_ENGINE_ARITHMETIC_H

#include <stdbool.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <fenv.h>
#endif

static inline bool stub_arithmetic_is_default(void)
{
#if defined(__x86_64__)
    return (_mm_getcsr() & ~(unsigned)_MM_EXCEPT_MASK) == _MM_MASK_MASK;
#else
    return fegetround() == FE_TONEAREST && fegetexcept() == 0;
#endif
}

static inline void stub_arithmetic_reset(void)
{
#if defined(__x86_64__)
    _mm_setcsr(_MM_MASK_MASK);
    __asm__ volatile("fninit");
#else
    fesetenv(FE_DFL_ENV);
#endif
}

#endif
