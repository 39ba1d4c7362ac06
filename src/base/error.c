#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool acl_error_set(acl_error *error, const char *format, ...)
{
    if (!error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

bool acl_error_prefix(acl_error *error, const char *format, ...)
{
    if (!error)
        return false;
    const acl_error cause = *error;
    acl_error context;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context.text, sizeof context.text, format, arguments);
    va_end(arguments);
    return acl_error_set(error, "%s: %s", context.text, cause.text);
}
