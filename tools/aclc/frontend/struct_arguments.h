/* From OpenCL C 2.0 on, and with unified shared memory, a kernel's struct argument may hold
 * pointers. Clang 15 refuses that in every version, so such an argument is declared as bytes, and
 * the kernel's body starts by copying them to a variable of the real type. */
#ifndef ACLC_STRUCT_ARGUMENTS_H
#define ACLC_STRUCT_ARGUMENTS_H

#include "frontend/tokens.h"

#define ACLC_STRUCT_ARGUMENT_ERROR "kernel parameters may not contain pointers"

/* Rewrites the arguments that `log`, from compiling these tokens, complains of. */
void aclc_disguise_struct_arguments(aclc_tokens tokens, const char *log);

#endif
