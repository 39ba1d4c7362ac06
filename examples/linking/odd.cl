#include "collatz.h"

int steps_from_odd(ulong n)
{
    return 1 + steps_from(3 * n + 1);
}
