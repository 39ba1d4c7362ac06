#include "base/log.h"

#include "base/settings.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

bool acl_debug_enabled(void)
{
    static atomic_int cached = -1;
    int enabled = atomic_load_explicit(&cached, memory_order_relaxed);
    if (enabled < 0) {
        const char *text = acl_setting_text("ACL_DEBUG");
        enabled = text && strcmp(text, "0") != 0;
        atomic_store_explicit(&cached, enabled, memory_order_relaxed);
    }
    return enabled;
}

void acl_debug(const char *format, ...)
{
    if (!acl_debug_enabled())
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "aclrt: %s\n", line);
}
