#pragma OPENCL EXTENSION cl_intel_channels : enable

#include "filter.h"

channel int to_filter __attribute__((depth(8)));
channel int from_filter __attribute__((depth(0)));

__attribute__((uses_global_work_offset(0)))
__attribute__((max_global_work_dim(0)))
__kernel void reader(__global const int *restrict __attribute__((buffer_location("DDR"))) in)
{
    #pragma loop_coalesce 2
    for (int block = 0; block < SAMPLES / GROUP; block++) {
        #pragma ii 1
        for (int i = 0; i < GROUP; i++)
            write_channel_intel(to_filter, in[block * GROUP + i]);
    }
}

__attribute__((max_global_work_dim(0)))
__attribute__((autorun))
__kernel void filter()
{
    int __attribute__((register)) taps[TAPS] = {0};
    while (1) {
        #pragma unroll
        for (int tap = TAPS - 1; tap > 0; tap--)
            taps[tap] = taps[tap - 1];
        taps[0] = read_channel_intel(to_filter);
        int sum = 0;
        __attribute__((opencl_unroll_hint(TAPS)))
        for (int tap = 0; tap < TAPS; tap++)
            sum = __fpga_reg(sum) + WEIGHT(tap) * __fpga_reg(taps[tap]);
        write_channel_intel(from_filter, sum);
        mem_fence(CLK_CHANNEL_MEM_FENCE);
    }
}

__attribute__((max_global_work_dim(0)))
__kernel void writer(__global volatile int *restrict out)
{
    #pragma ivdep array(out)
    #pragma max_concurrency 1
    for (int i = 0; i < SAMPLES; i++)
        out[i] = read_channel_intel(from_filter);
}

/* Reverses each group's values. */
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
__attribute__((num_simd_work_items(4)))
__attribute__((num_compute_units(2)))
__kernel void mirror(__global int *restrict values)
{
    __local int __attribute__((numbanks(4), bankwidth(4), doublepump)) block[GROUP];
    block[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = block[GROUP - 1 - get_local_id(0)];
}
