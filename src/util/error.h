/* error.h - one-line failures: what went wrong, where, and what to do. */
#ifndef MEMREPORT_ERROR_H
#define MEMREPORT_ERROR_H

#include <glib.h>

#define MEMREPORT_ERROR (memreport_error_quark())
GQuark memreport_error_quark(void);

typedef enum {
    ERROR_FAILED, /* exit status 1 */
    ERROR_USAGE,  /* exit status 2 */
} error_code;

/* Each sets error and returns FALSE, for `return error_set(error, ...)`. */
gboolean error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean error_usage(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* As error_set, with ": " and the text of the current errno appended. */
gboolean error_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
