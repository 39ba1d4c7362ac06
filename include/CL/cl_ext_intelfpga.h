/* The name under which programs written for Intel's FPGA SDK include the FPGA extensions. */
#ifndef ACL_CL_EXT_INTELFPGA_H
#define ACL_CL_EXT_INTELFPGA_H

#include "../acl/cl_ext_fpga.h"

#endif
