/* The table through which an ICD loader calls the runtime. */
#ifndef ACL_API_DISPATCH_H
#define ACL_API_DISPATCH_H

#include <CL/cl_icd.h>

extern const cl_icd_dispatch acl_dispatch;

/* Reports that objects cannot be shared with OpenGL, EGL or Direct3D, and returns the code. */
cl_int acl_no_sharing(void);

#endif
