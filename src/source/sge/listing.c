#include "source/sge/listing.h"

#include "source/sge/stanza.h"

typedef struct {
    GHashTable *table;
    sge_listed *entry; /* the one being read */
    gboolean has_root;
} listing_reader;

static void listed_free(gpointer data)
{
    sge_listed *entry = data;
    if (!entry)
        return;
    g_free(entry->queue);
    g_free(entry->host);
    g_free(entry);
}

static void start_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *name,
                          const char **keys G_GNUC_UNUSED, const char **values G_GNUC_UNUSED,
                          gpointer data, GError **error G_GNUC_UNUSED)
{
    listing_reader *reader = data;
    reader->has_root |= strcmp(name, "job_info") == 0;
    if (strcmp(name, "job_list") == 0 && !reader->entry)
        reader->entry = g_new0(sge_listed, 1);
}

static void end_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *name, gpointer data,
                        GError **error G_GNUC_UNUSED)
{
    listing_reader *reader = data;
    if (strcmp(name, "job_list") != 0 || !reader->entry)
        return;
    sge_listed *entry = g_steal_pointer(&reader->entry);
    entry->key = sge_record_key(&(sge_record){.job = entry->job, .task = entry->task});
    g_hash_table_replace(reader->table, &entry->key, entry);
}

static void take_text(GMarkupParseContext *context, const char *bytes, gsize length, gpointer data,
                      GError **error G_GNUC_UNUSED)
{
    sge_listed *entry = ((listing_reader *)data)->entry;
    const char *name = g_markup_parse_context_get_element(context);
    if (!entry)
        return;
    g_autofree char *text = g_strndup(bytes, length);
    const char *at = strchr(text, '@');
    if (strcmp(name, "JB_job_number") == 0) {
        span_to_integer(span_of(text), SGE_NUMBER_LIMIT, &entry->job);
    } else if (strcmp(name, "tasks") == 0) {
        span_to_integer(span_of(text), SGE_NUMBER_LIMIT, &entry->task);
    } else if (strcmp(name, "slots") == 0) {
        span_to_integer(span_of(text), COUNT_LIMIT, &entry->slots);
    } else if (strcmp(name, "JAT_start_time") == 0) {
        sge_date_parse(text, &entry->start);
    } else if (strcmp(name, "state") == 0) {
        entry->suspended = sge_state_is_suspended(text);
    } else if (strcmp(name, "queue_name") == 0 && at && !entry->queue) {
        entry->queue = g_strndup(text, (gsize)(at - text));
        entry->host = g_strdup(at + 1);
    }
}

GHashTable *sge_listing_parse(const char *xml)
{
    static const GMarkupParser parser = {start_element, end_element, take_text};
    g_autoptr(GHashTable) table =
        g_hash_table_new_full(sge_key_hash, g_int64_equal, NULL, listed_free);
    listing_reader reader = {table};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &reader, NULL);
    /* Job names may be in any encoding. */
    g_autofree char *text = g_utf8_make_valid(xml, -1);
    gboolean ok = g_markup_parse_context_parse(context, text, -1, NULL) &&
                  g_markup_parse_context_end_parse(context, NULL) && reader.has_root;
    listed_free(reader.entry);

    return ok ? g_steal_pointer(&table) : NULL;
}
