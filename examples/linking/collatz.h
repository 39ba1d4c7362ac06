/* The steps from n to 1, counted by two functions that call each other. */
int steps_from_even(ulong n);
int steps_from_odd(ulong n);

/* Every unit that includes this defines it; the link keeps one. */
__attribute__((weak)) global uint highest __attribute__((init_mode("reset")));

static inline int steps_from(ulong n)
{
    atomic_max(&highest, (uint)n);
    return n == 1 ? 0 : n % 2 ? steps_from_odd(n) : steps_from_even(n);
}
