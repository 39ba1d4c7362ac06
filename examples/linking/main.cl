#include "collatz.h"

kernel void collatz(global uint *result, uint start)
{
    result[0] = steps_from(start);
    result[1] = highest;
}
