/* Host pipes that are memory objects, which the application polls without a queue. */
#ifndef ACL_HOST_PIPE_H
#define ACL_HOST_PIPE_H

#include "acl_mem.h"
#include "acl_tenant.h"

/* All of these report their own failures, but for CL_PIPE_FULL and CL_PIPE_EMPTY. */

/* `flags` has CL_MEM_HOST_READ_ONLY or CL_MEM_HOST_WRITE_ONLY; the sizes are not 0. */
cl_int acl_host_pipe_create(acl_context *context, cl_mem_flags flags, cl_uint packet_size,
                            cl_uint max_packets, acl_mem **out_mem);
cl_uint acl_host_pipe_packet_size(const acl_mem *mem);
cl_uint acl_host_pipe_max_packets(const acl_mem *mem);

/* These take a memory object of type ACL_MEM_PIPE, and check its direction and binding. */
cl_int acl_host_pipe_read(acl_mem *mem, void *packet);
cl_int acl_host_pipe_write(acl_mem *mem, const void *packet);
cl_int acl_host_pipe_map(acl_mem *mem, size_t requested, size_t *out_size, void **out_pointer);
cl_int acl_host_pipe_unmap(acl_mem *mem, void *pointer, size_t size, size_t *out_size);

/* For the core. */

/* When the pipe becomes a kernel's argument. */
cl_int acl_host_pipe_bind(acl_mem *mem, const acl_design_legacy_pipe *channel);
/* When that kernel is enqueued: from now on packets move whenever its image is on the board. */
cl_int acl_host_pipe_connect(acl_mem *mem, acl_tenant *tenant, acl_error *error);
/* Sends what the device's pipes hold, under its lock. True if some packets are left. */
bool acl_host_pipes_flush(acl_device *device);
void acl_host_pipe_destroy(acl_mem *mem);

#endif
