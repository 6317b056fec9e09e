#include "util/file.h"

#include <stdio.h>

#include "util/error.h"
#include "util/size.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

char *file_read(const char *path, gint64 limit_bytes, size_t *length, GError **error)
{
    g_autoptr(FILE) stream = fopen(path, "re");
    g_autoptr(GString) text = g_string_new(NULL);
    char buffer[8192];
    while (stream && !feof(stream) && !ferror(stream) && (gint64)text->len <= limit_bytes)
        g_string_append_len(text, buffer, (gssize)fread(buffer, 1, sizeof buffer, stream));
    if (!stream || ferror(stream)) {
        error_errno(error, "cannot read %s", path);
        return NULL;
    }
    if ((gint64)text->len > limit_bytes) {
        error_set(error, "%s is larger than the limit of %s", path, size_label(limit_bytes).text);
        return NULL;
    }
    if (g_str_has_prefix(text->str, BYTE_ORDER_MARK))
        g_string_erase(text, 0, sizeof BYTE_ORDER_MARK - 1);
    if (length)
        *length = text->len;
    return g_string_free(g_steal_pointer(&text), FALSE);
}
