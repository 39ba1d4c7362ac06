/* A moving-sum filter as four stages joined by channels:
 *
 *     load -> rectify (autorun) -> smooth -> store
 *
 * All stages run at once, and only the first and the last touch memory. */
#pragma OPENCL EXTENSION cl_intel_channels : enable

#define WINDOW 8

channel int raw __attribute__((depth(256)));
channel int rectified __attribute__((depth(256)));
channel int smoothed __attribute__((depth(256)));

kernel void load(global const int *restrict samples, uint count)
{
    for (uint i = 0; i < count; i++)
        write_channel_intel(raw, samples[i]);
}

/* Starts when the board is programmed. The host never launches it. */
__attribute__((max_global_work_dim(0), autorun)) kernel void rectify(void)
{
    for (;;)
        write_channel_intel(rectified, (int)abs(read_channel_intel(raw)));
}

kernel void smooth(uint count)
{
    int window[WINDOW] = {0};
    for (uint i = 0; i < count; i++) {
        int sum = 0;
#pragma unroll
        for (int tap = 0; tap < WINDOW - 1; tap++) {
            window[tap] = window[tap + 1];
            sum += window[tap];
        }
        window[WINDOW - 1] = read_channel_intel(rectified);
        write_channel_intel(smoothed, sum + window[WINDOW - 1]);
    }
}

kernel void store(global int *restrict results, uint count)
{
    for (uint i = 0; i < count; i++)
        results[i] = read_channel_intel(smoothed);
}
