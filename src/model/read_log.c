#include "model/read_log.h"

#define SKIPS_SHOWN 5
#define MOST_SENTENCES 32

read_log *read_log_new(void)
{
    read_log *log = g_new0(read_log, 1);
    log->assumptions = g_ptr_array_new_with_free_func(g_free);
    log->versions = g_ptr_array_new_with_free_func(g_free);
    log->skips = g_ptr_array_new_with_free_func(g_free);
    return log;
}

void read_log_free(read_log *log)
{
    if (!log)
        return;
    g_ptr_array_unref(log->assumptions);
    g_ptr_array_unref(log->versions);
    g_ptr_array_unref(log->skips);
    g_free(log);
}

static void add_once(GPtrArray *list, char *text)
{
    if (list->len < MOST_SENTENCES &&
        !g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
        g_ptr_array_add(list, text);
    else
        g_free(text);
}

void read_log_assume(read_log *log, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_once(log->assumptions, g_strdup_vprintf(format, args));
    va_end(args);
}

void read_log_version(read_log *log, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_once(log->versions, g_strdup_vprintf(format, args));
    va_end(args);
}

void read_log_skip(read_log *log, const char *place, gint64 line, const char *format, ...)
{
    if (log->skipped++ >= SKIPS_SHOWN)
        return;
    GString *text = g_string_new(place);
    if (line > 0)
        g_string_append_printf(text, ":%" G_GINT64_FORMAT, line);
    g_string_append(text, ": ");
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(text, format, args);
    va_end(args);
    g_ptr_array_add(log->skips, g_string_free(text, FALSE));
}
