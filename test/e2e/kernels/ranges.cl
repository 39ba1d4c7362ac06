/* Each work-item records its ids at its own place in the range. */
kernel void identify(global int *out)
{
    size_t place = 0;
    for (int d = 2; d >= 0; d--)
        place = place * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    for (int d = 0; d < 3; d++) {
        out[place * 9 + d] = get_global_id(d);
        out[place * 9 + 3 + d] = get_local_id(d);
        out[place * 9 + 6 + d] = get_group_id(d);
    }
}

kernel void sum_groups(global const int *in, global int *sums, local int *partial)
{
    const size_t me = get_local_id(0);
    partial[me] = in[get_global_id(0)];
    for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < reach)
            partial[me] += partial[me + reach];
    }
    if (me == 0)
        sums[get_group_id(0)] = partial[0];
}

/* Three local areas that must not overlap. */
__attribute__((reqd_work_group_size(16, 1, 1))) kernel void
mirror(global int *values, local int *first, local int *second)
{
    local int third[16];
    const size_t me = get_local_id(0);
    first[me] = values[get_global_id(0)];
    second[me] = 1000;
    third[me] = 20000;
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = first[15 - me] + second[15 - me] + third[15 - me];
}

typedef struct {
    char tag;
    long wide;
    short parts[3];
} record;

/* The registers hold these with no padding between them. */
kernel void take_all(char a, global int *out, short b, double c, record d, uchar e, int4 f,
                     constant int *g)
{
    const int all[] = {a, b, c * 4, d.tag, d.wide >> 32, d.parts[2], e, f.x, f.w, g ? g[1] : -1};
    for (int i = 0; i < 10; i++)
        out[i] = all[i];
}

kernel void count_items(global int *total)
{
    atomic_inc(total);
}
