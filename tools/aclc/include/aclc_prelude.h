/* Read before every OpenCL C source. It takes no name that a program may use for itself. */
#pragma clang system_header

#define __OPENCL_VERSION__ 300
#define INTELFPGA_CL 203
#define ALTERA_CL 203
#define cl_intel_channels 1
#define cl_altera_channels 1
#define CLK_CHANNEL_MEM_FENCE 0x04

/* These only choose how hardware is built. */
#define __fpga_reg(value) (value)
#define __pipelined_load(pointer) (*(pointer))
#define __prefetching_load(pointer) (*(pointer))
#define __burst_coalesced_load(pointer) (*(pointer))
#define __burst_coalesced_cached_load(pointer, cache_size) (*(pointer))
#define __pipelined_store(pointer, value) ((void)(*(pointer) = (value)))
#define __burst_coalesced_store(pointer, value) ((void)(*(pointer) = (value)))
