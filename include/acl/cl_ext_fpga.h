/* The OpenCL extensions for FPGA boards, with the names and values of Intel's FPGA SDK.
 *
 * Through an ICD loader, fetch a function with clGetExtensionFunctionAddressForPlatform and call it
 * as its `_fn` type. The prototypes serve programs that link the runtime directly. Unified shared
 * memory and clCreateBufferWithPropertiesINTEL are declared by Khronos' CL/cl_ext.h. */
#ifndef ACL_CL_EXT_FPGA_H
#define ACL_CL_EXT_FPGA_H

#include <CL/cl.h>
#include <CL/cl_ext.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Declares a function and its pointer type. */
#define ACL_CL_EXTENSION(result, name, ...)                                                        \
    extern CL_API_ENTRY result CL_API_CALL name(__VA_ARGS__);                                      \
    typedef result(CL_API_CALL *name##_fn)(__VA_ARGS__)

/* Buffer placement: flags for clCreateBuffer. A channel is the memory bank to try first. */

#define CL_CHANNEL_AUTO_INTELFPGA (0 << 16)
#define CL_CHANNEL_1_INTELFPGA (1 << 16)
#define CL_CHANNEL_2_INTELFPGA (2 << 16)
#define CL_CHANNEL_3_INTELFPGA (3 << 16)
#define CL_CHANNEL_4_INTELFPGA (4 << 16)
#define CL_CHANNEL_5_INTELFPGA (5 << 16)
#define CL_CHANNEL_6_INTELFPGA (6 << 16)
#define CL_CHANNEL_7_INTELFPGA (7 << 16)
/* The buffer goes to the memory named by the kernel argument that it is bound to. */
#define CL_MEM_HETEROGENEOUS_INTELFPGA (1 << 19)

/* Context properties */

#define cl_intelfpga_compiler_mode 1
#define CL_CONTEXT_COMPILER_MODE_INTELFPGA 0x40F0
#define CL_CONTEXT_PROGRAM_EXE_LIBRARY_ROOT_INTELFPGA 0x40F1
#define CL_CONTEXT_OFFLINE_DEVICE_INTELFPGA 0x40F2

/* aclrt supports the first mode, which is the default, and the last. */
#define CL_CONTEXT_COMPILER_MODE_OFFLINE_INTELFPGA 0
#define CL_CONTEXT_COMPILER_MODE_OFFLINE_CREATE_EXE_LIBRARY_INTELFPGA 1
#define CL_CONTEXT_COMPILER_MODE_OFFLINE_USE_EXE_LIBRARY_INTELFPGA 2
#define CL_CONTEXT_COMPILER_MODE_PRELOADED_BINARY_ONLY_INTELFPGA 3

/* Device query: a cl_int in degrees Celsius, 0 if the board cannot tell. */

#define cl_intelfpga_device_temperature 1
#define CL_DEVICE_CORE_TEMPERATURE_INTELFPGA 0x40F3

/* Device globals. The size comes before the offset, unlike in the buffer functions. */

#ifndef CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL
#define cl_intel_global_variable_access 1
#define CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL 0x418E
#define CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL 0x418F

ACL_CL_EXTENSION(cl_int, clEnqueueReadGlobalVariableINTEL, cl_command_queue command_queue,
                 cl_program program, const char *name, cl_bool blocking_read, size_t size,
                 size_t offset, void *ptr, cl_uint num_events_in_wait_list,
                 const cl_event *event_wait_list, cl_event *event);
ACL_CL_EXTENSION(cl_int, clEnqueueWriteGlobalVariableINTEL, cl_command_queue command_queue,
                 cl_program program, const char *name, cl_bool blocking_write, size_t size,
                 size_t offset, const void *ptr, cl_uint num_events_in_wait_list,
                 const cl_event *event_wait_list, cl_event *event);
#endif

/* Program-scope host pipes. A non-blocking command tries once, and its event ends with a negative
 * status if the pipe was empty or full. Newer Khronos headers declare these themselves. */

#ifndef CL_COMMAND_READ_HOST_PIPE_INTEL
#define cl_intel_program_scope_host_pipe 1
#define CL_COMMAND_READ_HOST_PIPE_INTEL 0x4214
#define CL_COMMAND_WRITE_HOST_PIPE_INTEL 0x4215
#define CL_PROGRAM_NUM_HOST_PIPES_INTEL 0x4216
#define CL_PROGRAM_HOST_PIPE_NAMES_INTEL 0x4217

ACL_CL_EXTENSION(cl_int, clEnqueueReadHostPipeINTEL, cl_command_queue command_queue,
                 cl_program program, const char *pipe_symbol, cl_bool blocking_read, void *ptr,
                 size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                 cl_event *event);
ACL_CL_EXTENSION(cl_int, clEnqueueWriteHostPipeINTEL, cl_command_queue command_queue,
                 cl_program program, const char *pipe_symbol, cl_bool blocking_write,
                 const void *ptr, size_t size, cl_uint num_events_in_wait_list,
                 const cl_event *event_wait_list, cl_event *event);
#endif

/* Host pipes made by clCreatePipe. None of these waits. */

#define CL_PIPE_FULL (-1111)
#define CL_PIPE_EMPTY (-1112)

ACL_CL_EXTENSION(cl_int, clReadPipeIntelFPGA, cl_mem pipe, void *ptr);
ACL_CL_EXTENSION(cl_int, clWritePipeIntelFPGA, cl_mem pipe, void *ptr);
/* Maps what is available, at most `requested_size` bytes; 0 asks for all. */
ACL_CL_EXTENSION(void *, clMapHostPipeIntelFPGA, cl_mem pipe, cl_map_flags map_flags,
                 size_t requested_size, size_t *mapped_size, cl_int *errcode_ret);
/* Commits the next bytes of a mapping. Repeat it with the same pointer until all are used. */
ACL_CL_EXTENSION(cl_int, clUnmapHostPipeIntelFPGA, cl_mem pipe, void *mapped_ptr,
                 size_t size_to_unmap, size_t *unmapped_size);

/* The hardware profiler. Samples go to profile.mon in the working directory. */

/* Samples the counters of a running kernel. */
ACL_CL_EXTENSION(cl_int, clGetProfileInfoIntelFPGA, cl_event kernel_event);
/* With `read_auto_enqueued`, samples the counters of the program's autorun kernels. */
ACL_CL_EXTENSION(cl_int, clGetProfileDataDeviceIntelFPGA, cl_device_id device, cl_program program,
                 cl_bool read_enqueue_kernels, cl_bool read_auto_enqueued,
                 cl_bool clear_counters_after_readback, size_t param_value_size, void *param_value,
                 size_t *param_value_size_ret, cl_int *errcode_ret);

/* Control of the board */

/* As clCreateProgramWithBinary, but programs the devices before it returns, whatever they hold. */
ACL_CL_EXTENSION(cl_program, clCreateProgramWithBinaryAndProgramDeviceIntelFPGA, cl_context context,
                 cl_uint num_devices, const cl_device_id *device_list, const size_t *lengths,
                 const unsigned char **binaries, cl_int *binary_status, cl_int *errcode_ret);
/* Ends every launch on the devices, or on all of the context's if the list is NULL. */
ACL_CL_EXTENSION(cl_int, clResetKernelsIntelFPGA, cl_context context, cl_uint num_devices,
                 const cl_device_id *device_list);
/* `pll_settings` is nine decimal numbers: kHz, m, n, k, c0, c1, r, cp, div. */
ACL_CL_EXTENSION(cl_int, clReconfigurePLLIntelFPGA, cl_device_id device, const char *pll_settings);
/* Looks a symbol up in the device's MMD library. */
ACL_CL_EXTENSION(void *, clGetBoardExtensionFunctionAddressIntelFPGA, const char *func_name,
                 cl_device_id device);
/* Names an MMD library to load in place of the .fcd search, before the first device query. */
ACL_CL_EXTENSION(void, clSetBoardLibraryIntelFPGA, char *library_name);

/* Exceptions that the board raises */

typedef cl_ulong CL_EXCEPTION_TYPE_INTEL;
#define CL_DEVICE_EXCEPTION_ECC_CORRECTABLE_INTEL (1 << 0)
#define CL_DEVICE_EXCEPTION_ECC_NON_CORRECTABLE_INTEL (1 << 1)

/* Replaces the callback of each device. */
ACL_CL_EXTENSION(cl_int, clSetDeviceExceptionCallbackIntelFPGA, cl_uint num_devices,
                 const cl_device_id *devices, CL_EXCEPTION_TYPE_INTEL listen_mask,
                 void(CL_CALLBACK *pfn_exception_notify)(CL_EXCEPTION_TYPE_INTEL exception_type,
                                                         const void *private_info, size_t cb,
                                                         void *user_data),
                 void *user_data);

/* Finding leaks */

#define cl_intelfpga_live_object_tracking 1

/* Objects created after this call are tracked. */
ACL_CL_EXTENSION(void, clTrackLiveObjectsIntelFPGA, cl_platform_id platform);
/* Calls `report_fn` for each tracked object that is alive. Type names are like "cl_mem". */
ACL_CL_EXTENSION(void, clReportLiveObjectsIntelFPGA, cl_platform_id platform,
                 void(CL_CALLBACK *report_fn)(void *user_data, void *obj_ptr, const char *type_name,
                                              cl_uint refcount),
                 void *user_data);

#undef ACL_CL_EXTENSION

#ifdef __cplusplus
}
#endif

#endif
