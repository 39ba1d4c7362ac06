/* 36 kernels that the host launches, in one chain. */
#pragma OPENCL EXTENSION cl_intel_channels : enable

channel int link[35];

kernel void stage0(int count)
{
    for (int i = 0; i < count; i++)
        write_channel_intel(link[0], i);
}

#define STAGE(n)                                                                                   \
    kernel void stage##n(int count)                                                                \
    {                                                                                              \
        for (int i = 0; i < count; i++)                                                            \
            write_channel_intel(link[n], read_channel_intel(link[n - 1]) + 1);                     \
    }

STAGE(1) STAGE(2) STAGE(3) STAGE(4) STAGE(5) STAGE(6) STAGE(7) STAGE(8) STAGE(9)
STAGE(10) STAGE(11) STAGE(12) STAGE(13) STAGE(14) STAGE(15) STAGE(16) STAGE(17) STAGE(18)
STAGE(19) STAGE(20) STAGE(21) STAGE(22) STAGE(23) STAGE(24) STAGE(25) STAGE(26) STAGE(27)
STAGE(28) STAGE(29) STAGE(30) STAGE(31) STAGE(32) STAGE(33) STAGE(34)

kernel void stage35(int count, global int *out)
{
    for (int i = 0; i < count; i++)
        out[i] = read_channel_intel(link[34]);
}
