#include "collatz.h"

int steps_from_even(ulong n)
{
    return 1 + steps_from(n / 2);
}
