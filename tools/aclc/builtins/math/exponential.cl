/* Exponentials: x = k ln 2 + r with |r| <= ln 2 / 2, so that e^x = 2^k e^r. */

/* Beyond this power of two a result is zero or infinite, even after halving. */
#define OCTAVE_LIMIT (EXPONENT_BIAS + FRACTION_BITS + 4)

/* e^r - 1 - r */
HELPER realn exp_tail(realn r)
{
#if PRECISION == 32
    realn p = mad(mad(REAL(1.0 / 40320), r, REAL(1.0 / 5040)), r, REAL(1.0 / 720));
#else
    realn p = horner(r, REAL(1.0 / 87178291200), 1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800,
                     1.0 / 3628800);
    p = horner(r, p, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720);
#endif
    return r * r * horner(r, p, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2);
}

/* 2^k e^r */
HELPER realn exp_from_parts(realn k, realn r)
{
    return scale(REAL(1) + (r + exp_tail(r)), whole_to_word(k));
}

HELPER realn reduce_by_ln2(realn x, realn *k)
{
    x = limit(x, -OCTAVE_LIMIT * M_LN2, OCTAVE_LIMIT * M_LN2);
    *k = rint(x * REAL(M_LOG2E));
    return fma(*k, -LN2_LO, fma(*k, -LN2_HI, x));
}

BUILTIN realn exp(realn x)
{
    realn k;
    realn r = reduce_by_ln2(x, &k);
    return exp_from_parts(k, r);
}

/* e^x / 2, which is still finite for some x where e^x is not. */
HELPER realn half_of_exp(realn x)
{
    realn k;
    realn r = reduce_by_ln2(x, &k);
    return exp_from_parts(k - REAL(1), r);
}

BUILTIN realn exp2(realn x)
{
    x = limit(x, -OCTAVE_LIMIT, OCTAVE_LIMIT);
    realn k = rint(x);
    return exp_from_parts(k, (x - k) * LN2_HI);
}

BUILTIN realn exp10(realn x)
{
    x = limit(x, -OCTAVE_LIMIT * M_LN2 / M_LN10, OCTAVE_LIMIT * M_LN2 / M_LN10);
    realn k = rint(x * REAL(M_LN10 / M_LN2));
    return exp_from_parts(k, fma(k, -LOG10_2_LO, fma(k, -LOG10_2_HI, x)) * REAL(M_LN10));
}

BUILTIN realn expm1(realn x)
{
    realn k;
    realn r = reduce_by_ln2(limit(x, -40, BY_PRECISION(89, 710)), &k);
    realn tail = exp_tail(r);
    /* Half the result is computed, because 2^k may overflow where the result does not. */
    realn s = power_of_two(whole_to_word(k) - 1);
    realn result = REAL(2) * fma(s, tail, fma(s, r, s - REAL(0.5)));
    return x == REAL(0) ? x : k == REAL(0) ? r + tail : result;
}
