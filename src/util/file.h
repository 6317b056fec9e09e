/* file.h - read a small file whole. */
#ifndef MEMREPORT_FILE_H
#define MEMREPORT_FILE_H

#include <glib.h>

/* Returns its NUL-terminated content, to g_free, without a UTF-8 byte order mark. Returns NULL
 * and sets error if it cannot be read or is over limit_bytes. length may be NULL. */
char *file_read(const char *path, gint64 limit_bytes, size_t *length, GError **error);

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#endif
