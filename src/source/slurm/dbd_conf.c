#include "source/slurm/dbd_conf.h"

#include "util/error.h"
#include "util/file.h"
#include "util/span.h"
#include "util/units.h"

typedef struct {
    GHashTable *values;
    int includes;
} conf_reader;

static gboolean read_file(conf_reader *reader, const char *path, GError **error);

/* Appends a line less its comment and escapes. Returns whether a backslash continues it. */
static gboolean append_line(GString *out, span line)
{
    size_t length = 0;
    while (length < line.length && line.text[length] != '#')
        length += line.text[length] == '\\' ? 2 : 1;
    length = MIN(length, line.length);
    while (length > 0 && g_ascii_isspace(line.text[length - 1]))
        length--;
    for (size_t i = 0; i < length; i++) {
        if (line.text[i] == '\\' && ++i == length)
            return TRUE;
        g_string_append_c(out, line.text[i]);
    }
    return FALSE;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* Stores each Key=value or Key="a value" of a line. */
static gboolean read_pairs(GHashTable *values, const char *text)
{
    while (*(text = skip_spaces(text))) {
        span key = {text, strcspn(text, " \t=")};
        text = skip_spaces(text + key.length);
        if (key.length == 0 || *text != '=')
            return FALSE;
        text = skip_spaces(text + 1);
        const char *quote = *text == '"' ? strchr(text + 1, '"') : NULL;
        span value = quote ? (span){text + 1, (size_t)(quote - text - 1)}
                           : (span){text, strcspn(text, " \t")};
        g_hash_table_insert(values, g_ascii_strdown(key.text, (gssize)key.length),
                            span_copy(value));
        text = quote ? quote + 1 : text + value.length;
    }
    return TRUE;
}

static gboolean read_statement(conf_reader *reader, const char *path, int number, const char *text,
                               GError **error)
{
    text = skip_spaces(text);
    size_t word = strcspn(text, " \t");
    if (!span_equals_any_case((span){text, word}, "include"))
        return read_pairs(reader->values, text) ||
               error_set(error, "%s:%d: expected Key=value", path, number);
    if (++reader->includes > DBD_CONF_INCLUDE_LIMIT)
        return error_set(error, "%s:%d: more than the limit of %d Include lines; is there a loop?",
                         path, number, DBD_CONF_INCLUDE_LIMIT);
    const char *name = skip_spaces(text + word);
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *included = g_build_filename(*name == '/' ? "" : directory, name, NULL);
    return read_file(reader, included, error);
}

static gboolean read_file(conf_reader *reader, const char *path, GError **error)
{
    g_autofree char *text = file_read(path, MIB, NULL, error);
    if (!text)
        return FALSE;
    g_autoptr(GString) statement = g_string_new(NULL);
    span rest = span_of(text);
    span line;
    for (int number = 1; span_next(&rest, '\n', &line); number++) {
        if (append_line(statement, line) && rest.text)
            continue;
        if (!read_statement(reader, path, number, statement->str, error))
            return FALSE;
        g_string_truncate(statement, 0);
    }
    return TRUE;
}

GHashTable *dbd_conf_read(const char *path, GError **error)
{
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    conf_reader reader = {values, 0};
    return read_file(&reader, path, error) ? g_steal_pointer(&values) : NULL;
}
