/* As in public designs: no extension pragma, attributes of another vendor, and a read past the end
 * of a buffer whose value is never used. */
typedef struct {
    float values[8];
} flit;

channel flit outgoing __attribute((io("kernel_output_ch0")));
channel flit incoming __attribute((io("kernel_input_ch1")));
channel float lanes[8] __attribute__((depth(8)));

__kernel __attribute__((max_global_work_dim(0), reqd_work_group_size(1, 1, 1)))
void send(__global volatile const float data[], const unsigned count)
{
    __attribute__((xcl_pipeline_loop(1)))
    for (unsigned i = 0; i < count + 1; i++) {
        flit next __attribute__((register, xcl_array_partition(complete, 0)));
        __attribute__((opencl_unroll_hint()))
        for (int lane = 0; lane < 8; lane++)
            next.values[lane] = data[8 * i + lane];
        if (i < count)
            write_channel_intel(outgoing, next);
    }
}

__kernel void halve(const unsigned count)
{
    #pragma disable_loop_pipelining
    for (unsigned i = 0; i < count; i++) {
        const flit next = read_channel_intel(incoming);
        #pragma unroll
        for (int lane = 0; lane < 8; lane++)
            write_channel_intel(lanes[lane], 0.5 * next.values[lane]);
    }
}

__kernel void recv(__global float *restrict data, const unsigned count)
{
    #pragma ivdep safelen(8)
    for (unsigned i = 0; i < count; i++) {
        #pragma unroll 8
        for (int lane = 0; lane < 8; lane++)
            data[8 * i + lane] = read_channel_intel(lanes[lane]);
    }
}
