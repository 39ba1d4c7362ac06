/* The half_ and native_ functions. The accurate ones are fast enough to serve as both. */
#if PRECISION == 32

#define UNARY_FORMS(name, value)                                                                   \
    BUILTIN realn half_##name(realn x)                                                             \
    {                                                                                              \
        return value;                                                                              \
    }                                                                                              \
    BUILTIN realn native_##name(realn x)                                                           \
    {                                                                                              \
        return value;                                                                              \
    }

#define BINARY_FORMS(name, value)                                                                  \
    BUILTIN realn half_##name(realn x, realn y)                                                    \
    {                                                                                              \
        return value;                                                                              \
    }                                                                                              \
    BUILTIN realn native_##name(realn x, realn y)                                                  \
    {                                                                                              \
        return value;                                                                              \
    }

UNARY_FORMS(cos, cos(x))
UNARY_FORMS(exp, exp(x))
UNARY_FORMS(exp2, exp2(x))
UNARY_FORMS(exp10, exp10(x))
UNARY_FORMS(log, log(x))
UNARY_FORMS(log2, log2(x))
UNARY_FORMS(log10, log10(x))
UNARY_FORMS(recip, REAL(1) / x)
UNARY_FORMS(rsqrt, rsqrt(x))
UNARY_FORMS(sin, sin(x))
UNARY_FORMS(sqrt, sqrt(x))
UNARY_FORMS(tan, tan(x))
BINARY_FORMS(divide, x / y)
BINARY_FORMS(powr, powr(x, y))

#endif
