#include "util/error.h"

#include <errno.h>

G_DEFINE_QUARK(memreport_error, memreport_error)

gboolean error_set(GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(MEMREPORT_ERROR, ERROR_FAILED, format, args));
    va_end(args);
    return FALSE;
}

gboolean error_usage(GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(MEMREPORT_ERROR, ERROR_USAGE, format, args));
    va_end(args);
    return FALSE;
}

gboolean error_errno(GError **error, const char *format, ...)
{
    const char *cause = g_strerror(errno);
    va_list args;
    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);
    return error_set(error, "%s: %s", what, cause);
}
