/* OpenCL C 2.0, which reaches the compiler only as SPIR-V. */
typedef struct {
    char tag;
    float scale;
} settings;

static float whole_part(float x, float *fraction)
{
    float whole;
    *fraction = fract(x, &whole);
    return whole;
}

kernel void groups(global int4 *out, local float *scratch, settings with, global atomic_int *count)
{
    int i = get_global_id(0);
    int lane = get_local_id(0);
    float whole = whole_part(i * with.scale, &scratch[lane]);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = (int4)(whole + 4 * scratch[lane ^ 1], work_group_reduce_max(i),
                    work_group_scan_exclusive_add(with.tag), work_group_broadcast(i, 1));
    atomic_fetch_add(count, work_group_any(i == 5));
}
