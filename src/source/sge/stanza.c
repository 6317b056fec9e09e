#include "source/sge/stanza.h"

#include "source/sge/record.h"
#include "util/timestamp.h"

typedef struct {
    sge_stanza stanza;
    GStringChunk *strings;
    sge_stanza_sink sink;
    void *data;
} stanza_reader;

static gboolean flush(stanza_reader *reader, GError **error)
{
    gboolean ok = g_hash_table_size(reader->stanza.values) == 0 ||
                  reader->sink(&reader->stanza, reader->data, error);
    g_hash_table_remove_all(reader->stanza.values);
    g_string_chunk_clear(reader->strings);
    return ok;
}

/* Releases write "hard resource_list" or "hard_resource_list", and pad "usage   12". */
static void join_words(char *key)
{
    char *out = key;
    for (const char *in = key; *in; in++) {
        if (*in != ' ' && *in != '-')
            *out++ = *in;
        else if (out > key && out[-1] != '_')
            *out++ = '_';
    }
    *out = '\0';
}

static gboolean add_line(stanza_reader *reader, const input_line *line, char separator,
                         const char *first_key, GError **error)
{
    char *key = g_strstrip(g_strdelimit(line->text, "\t", ' '));
    if (g_str_has_prefix(key, "====="))
        return flush(reader, error);
    char *value = strchr(key, separator);
    if (!value)
        return TRUE;
    *value++ = '\0';
    join_words(key);
    if (strcmp(key, first_key) == 0 && !flush(reader, error))
        return FALSE;

    GHashTable *values = reader->stanza.values;
    if (g_hash_table_size(values) == 0)
        reader->stanza.line = line->number;
    /* A later line of the same key is part of a value, such as a shell function in env_list. */
    if (!g_hash_table_contains(values, key))
        g_hash_table_insert(values, g_string_chunk_insert(reader->strings, key),
                            g_string_chunk_insert(reader->strings, value + strspn(value, " ")));
    return TRUE;
}

gboolean sge_stanzas_read(input *in, char separator, const char *first_key, sge_stanza_sink sink,
                          void *data, GError **error)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4 * KIB);
    stanza_reader reader = {{values}, strings, sink, data};
    input_line line;
    int status = 0;
    while ((status = input_next_line(in, &line, error)) > 0)
        if (!add_line(&reader, &line, separator, first_key, error))
            return FALSE;
    return status == 0 && flush(&reader, error);
}

gboolean sge_text_has_line(span head, const char *lead)
{
    span line;
    size_t length = strlen(lead);
    while (span_next(&head, '\n', &line)) {
        line = span_trim(line);
        if (span_starts_with(line, lead) && line.length > length &&
            g_ascii_isspace(line.text[length]))
            return TRUE;
    }
    return FALSE;
}

const char *sge_stanza_text(const sge_stanza *stanza, const char *key)
{
    const char *value = g_hash_table_lookup(stanza->values, key);
    return value ? sge_unless_none(value) : "";
}

gboolean sge_date_parse(const char *text, gint64 *seconds)
{
    *seconds = 0;
    return !*text || strcmp(text, "-/-") == 0 || timestamp_parse_scheduler(span_of(text), seconds);
}
