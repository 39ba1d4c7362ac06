/* The OpenCL C front end, which runs clang. */
#ifndef ACLC_SOURCE_H
#define ACLC_SOURCE_H

#include "driver/options.h"

typedef struct aclc_source {
    const aclc_input *input;
    aclc_bytes text;
    const aclc_options *options;
} aclc_source;

/* Returns a canonical module, or NULL after reporting why. Warnings are printed, and also given in
 * `out_log`. The paths of included files are appended to `included`. */
LLVMModuleRef aclc_compile_source(LLVMContextRef context, const aclc_source *source,
                                  const char **out_log, aclc_texts *included);

#endif
