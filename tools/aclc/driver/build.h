/* One run of the compiler: from the inputs that the options name to the output. */
#ifndef ACLC_BUILD_H
#define ACLC_BUILD_H

#include "driver/options.h"

bool aclc_build(const aclc_options *options);

#endif
