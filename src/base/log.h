/* Diagnostics on stderr, printed only when ACL_DEBUG asks for them. */
#ifndef ACL_BASE_LOG_H
#define ACL_BASE_LOG_H

#include "base/error.h"

bool acl_debug_enabled(void);
/* Prints one line, whole even when threads print together. */
void acl_debug(const char *format, ...) ACL_PRINTF(1);

#endif
