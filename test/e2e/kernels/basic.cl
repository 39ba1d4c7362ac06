/* AMOUNT tells two images of this file apart. */

kernel void nothing(void) {}

kernel void bump(global int *values)
{
    values[get_global_id(0)] += AMOUNT;
}

kernel void copy(global const int *from, global int *to)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void store(global int *values, int index, int value)
{
    values[index] = value;
}

/* list[0] counts the values after it. */
kernel void append(global int *list, int value)
{
    list[++list[0]] = value * AMOUNT;
}

static void pass(global volatile int *gate)
{
    gate[1] = 1;
    while (!gate[0])
        continue;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}

kernel void hold(global volatile int *gate, global volatile int *value)
{
    pass(gate);
    if (value)
        *value += AMOUNT;
}

kernel void hold_too(global volatile int *gate)
{
    pass(gate);
}

/* About a millisecond. */
kernel void work(global uint *state)
{
    uint x = state[1] | 1;
    for (int i = 0; i < 500000; i++)
        x ^= x << 13, x ^= x >> 17, x ^= x << 5;
    state[0]++;
    state[1] = x;
}
