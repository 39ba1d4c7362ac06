#pragma OPENCL EXTENSION cl_intel_fpga_host_pipe : enable

kernel void echo(__attribute__((intel_host_accessible, blocking)) read_only pipe ulong4 host_to_dev,
                 __attribute__((intel_host_accessible, blocking)) write_only pipe ulong4 dev_to_host,
                 int count)
{
    for (int i = 0; i < count; i++) {
        ulong4 packet;
        read_pipe(host_to_dev, &packet);
        packet += 1;
        write_pipe(dev_to_host, &packet);
    }
}
