#include "source/files.h"

#include <glob.h>
#include <stdint.h>
#include <sys/stat.h>

#include "source/csv/job_csv.h"
#include "source/pbs/pbs.h"
#include "source/sge/sge.h"
#include "source/slurm/slurm.h"
#include "util/error.h"

/* The formats with the most telling content come first. */
static const file_format *const formats[] = {
    &sge_accounting_format, &pbs_log_format, &pbs_qstat_format, &sge_qacct_format,
    &sge_qstat_format,      &job_csv_format, &sacct_format,
};

typedef struct {
    const read_request *request;
    gboolean begun[G_N_ELEMENTS(formats)];
    void *states[G_N_ELEMENTS(formats)];
} readers;

static void readers_clear(readers *open)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (open->states[i])
            formats[i]->free(open->states[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(readers, readers_clear)

static gboolean unknown_format(const input *in, GError **error)
{
    span head = input_head(in);
    if (span_starts_with(head, "\xff\xfe") || span_starts_with(head, "\xfe\xff"))
        return error_set(error, "%s is UTF-16 text; save it as UTF-8", input_name(in));
    if (!input_check_line_ends(in, error))
        return FALSE;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", formats[i]->name);
    return error_set(error, "%s is not in a format that memreport reads (%s)", input_name(in),
                     names->str);
}

static gboolean readers_read(readers *open, input *in, GError **error)
{
    if (span_trim(input_head(in)).length == 0 && input_head(in).length < 64 * KIB)
        return TRUE;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        const file_format *format = formats[i];
        if (!format->recognise(input_head(in)))
            continue;
        if (!open->begun[i] && format->begin &&
            !(open->states[i] = format->begin(open->request, error)))
            return FALSE;
        open->begun[i] = TRUE;
        return format->read(open->states[i], open->request, in, error);
    }
    return unknown_format(in, error);
}

static gboolean readers_finish(readers *open, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (open->begun[i] && formats[i]->finish &&
            !formats[i]->finish(open->states[i], open->request, error))
            return FALSE;
    return TRUE;
}

gboolean files_read_input(input *in, const read_request *request, GError **error)
{
    g_auto(readers) open = {.request = request};
    return readers_read(&open, in, error) && readers_finish(&open, error);
}

static gboolean is_new_file(GHashTable *seen, const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 ||
           g_hash_table_add(seen, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
                                                  (uintmax_t)status.st_ino));
}

gboolean files_read(char **paths, const read_request *request, GError **error)
{
    g_auto(readers) open = {.request = request};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **path = paths; *path; path++) {
        if (!is_new_file(seen, *path))
            continue;
        g_autoptr(input) in = input_open(*path, error);
        if (!in || !readers_read(&open, in, error))
            return FALSE;
    }
    return readers_finish(&open, error);
}

char **files_expand(char **patterns, GError **error)
{
    glob_t found = {0};
    gboolean ok = TRUE;
    for (char **pattern = patterns; ok && *pattern; pattern++) {
        /* A plain name is kept even if absent, so that opening it reports why. */
        int flags = GLOB_ERR | GLOB_NOMAGIC | (pattern == patterns ? 0 : GLOB_APPEND);
        if (glob(*pattern, flags, NULL, &found) == GLOB_ABORTED)
            ok = error_errno(error, "cannot list %s", *pattern);
    }
    if (ok && found.gl_pathc == 0)
        ok = error_set(error, "no file matches %s", patterns[0]);
    char **paths = ok ? g_strdupv(found.gl_pathv) : NULL;
    globfree(&found);
    return paths;
}

gboolean files_exist(char **patterns)
{
    g_auto(GStrv) paths = files_expand(patterns, NULL);
    for (char **path = paths; path && *path; path++)
        if (g_file_test(*path, G_FILE_TEST_EXISTS))
            return TRUE;
    return FALSE;
}
