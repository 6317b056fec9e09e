#include "source/slurm/ids.h"

#include "util/span.h"

char *slurm_id_list(const char *const *ids)
{
    GString *list = g_string_new(NULL);
    for (; *ids; ids++) {
        span digits = {*ids, strspn(*ids, "0123456789")};
        gint64 number = 0;
        if (span_to_integer(digits, G_MAXUINT32 - 2, &number) && number > 0)
            g_string_append_printf(list, "%s%" G_GINT64_FORMAT, list->len ? "," : "", number);
    }
    return g_string_free(list, list->len == 0);
}
