/* Stands in front of Khronos' CL/cl_ext.h for programs that expect the copy in the Intel or Altera
 * SDK, which also declared the FPGA extensions. `aocl compile-config` puts it on the include path.
 */
#ifndef ACL_COMPAT_CL_EXT_H
#define ACL_COMPAT_CL_EXT_H

/* Keeps -pedantic quiet about #include_next. */
#pragma GCC system_header

#include_next <CL/cl_ext.h>

#include "../../cl_ext_altera.h"

#endif
