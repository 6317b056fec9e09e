/* Reads accounting logs through the block scanner. */
#include <fnmatch.h>

#include "source/pbs/emit.h"
#include "source/pbs/log_line.h"
#include "source/pbs/pbs.h"
#include "source/scan.h"
#include "util/label.h"

#define LINES_TO_RECOGNISE 20

typedef struct {
    pbs_emitter emitter;
    GArray *job_numbers; /* gint64; NULL selects all */
    char **site_patterns;
    const char *place;
} log_reader;

/* The threads build the usual record. A line that needs a message or an explanation is passed on
 * as it is, for the caller's thread. */
typedef struct {
    gboolean built;
    pbs_record record;
    span text;
    gboolean complete;
} log_item;

static gboolean recognise(span head)
{
    span text;
    pbs_log_line line;
    for (int i = 0; i < LINES_TO_RECOGNISE && span_next(&head, '\n', &text); i++)
        if (pbs_log_line_split(text, &line))
            return TRUE;
    return FALSE;
}

/* Usage comes last in a record, so a line without its newline is whole if the usage is. */
static gboolean has_whole_usage(const pbs_fields *fields)
{
    span mem = fields->value[PBS_USED_MEM];
    span vmem = fields->value[PBS_USED_VMEM];
    span walltime = fields->value[PBS_USED_WALLTIME];
    return mem.length > 0 && g_ascii_isalpha(mem.text[mem.length - 1]) &&
           (vmem.length == 0 || g_ascii_isalpha(vmem.text[vmem.length - 1])) &&
           walltime.length >= (span_contains(walltime, ":") ? strlen("00:00:00") : 1);
}

static gint64 sequence_number(span id)
{
    size_t digits = 0;
    while (digits < id.length && g_ascii_isdigit(id.text[digits]))
        digits++;
    gint64 number = 0;
    span_to_integer((span){id.text, digits}, G_MAXINT64, &number);
    return number;
}

/* The user comes first in a record, which spares splitting the rest. */
static gboolean is_another_users(const pbs_log_line *line, const char *user)
{
    span rest = line->pairs;
    span pair;
    if (!user || !span_next(&rest, ' ', &pair) || !span_starts_with(pair, "user="))
        return FALSE;
    span name = span_after(pair, strlen("user="));
    return rest.text && name.length > 0 && g_ascii_isalnum(name.text[0]) &&
           !span_equals(name, user);
}

static void free_storage(gpointer storage)
{
    g_string_free(storage, TRUE);
}

/* The record's strings take the place of the line, which has then served. */
static gboolean build_in_place(const pbs_fields *fields, scan_line *raw, pbs_record *record)
{
    static GPrivate own = G_PRIVATE_INIT(free_storage);
    GString *storage = g_private_get(&own);
    if (!storage)
        g_private_set(&own, storage = g_string_new(NULL));
    if (pbs_record_build(fields, storage, record, NULL) != PBS_RECORD_JOB ||
        storage->len > raw->length)
        return FALSE;
    pbs_record_move_texts(record, storage, raw->text);
    return TRUE;
}

static gboolean parse_line(const void *data, scan_line *raw, void *item_data)
{
    const job_query *query = ((const log_reader *)data)->emitter.request->query;
    log_item *item = item_data;
    item->built = FALSE;
    item->text = span_trim((span){raw->text, raw->length});
    item->complete = raw->complete;
    pbs_log_line line;
    if (item->text.length == 0 || item->text.text[0] == '#')
        return FALSE;
    if (!pbs_log_line_split(item->text, &line)) {
        raw->key.kind = LINE_UNPLACED;
        return raw->complete;
    }
    gboolean unwanted = is_another_users(&line, query->user);
    if (line.type != 'E' || (unwanted && !raw->needs_key))
        return FALSE;

    pbs_fields fields;
    pbs_log_line_fields(&line, &fields);
    gint64 end = 0;
    gboolean placed = span_to_integer(fields.value[PBS_END], TIME_LIMIT_S, &end) && end > 0;
    raw->key = (line_key){placed && raw->complete ? LINE_RECORD : LINE_UNPLACED, end,
                          sequence_number(line.id)};
    if (unwanted || !scan_range_wants(raw->range, &raw->key))
        return FALSE;
    item->built = raw->key.kind == LINE_RECORD && !query->detail &&
                  build_in_place(&fields, raw, &item->record);
    return TRUE;
}

static gboolean take_item(void *data, void *item_data, gint64 number, GError **error)
{
    log_reader *reader = data;
    log_item *item = item_data;
    if (item->built)
        return pbs_emit_record(&reader->emitter, &item->record, error);

    read_log *log = reader->emitter.request->log;
    pbs_log_line line;
    if (!pbs_log_line_split(item->text, &line)) {
        read_log_skip(log, reader->place, number, "expected DATE TIME;TYPE;JOBID;key=value ...");
        return TRUE;
    }
    pbs_fields fields;
    pbs_log_line_fields(&line, &fields);
    if (!item->complete && !has_whole_usage(&fields)) {
        read_log_skip(log, reader->place, number, "the last line is cut short");
        return TRUE;
    }
    label end;
    gint64 stamp = 0;
    if (!pbs_has(&fields, PBS_END) && pbs_log_line_time(&line, &stamp)) {
        end = label_printf("%" G_GINT64_FORMAT, stamp);
        fields.value[PBS_END] = span_of(end.text);
    }
    return pbs_emit(&reader->emitter, &fields, reader->place, number, error);
}

static void *log_begin(const read_request *request, GError **error)
{
    (void)error;
    log_reader *reader = g_new0(log_reader, 1);
    reader->emitter = pbs_emitter_for(request);
    char **configured = request->config->pbs.accounting;
    reader->site_patterns = configured ? g_strdupv(configured) : pbs_find_accounting();
    const char *const *ids = request->query->job_ids;
    if (ids)
        reader->job_numbers = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (; ids && *ids; ids++) {
        gint64 number = sequence_number(span_of(*ids));
        g_array_append_val(reader->job_numbers, number);
    }
    return reader;
}

static void log_free(void *state)
{
    log_reader *reader = state;
    pbs_emitter_clear(&reader->emitter);
    g_clear_pointer(&reader->job_numbers, g_array_unref);
    g_strfreev(reader->site_patterns);
    g_free(reader);
}

static gboolean is_sites_own(const log_reader *reader)
{
    for (char **pattern = reader->site_patterns; pattern && *pattern; pattern++)
        if (fnmatch(*pattern, reader->place, FNM_PATHNAME) == 0)
            return TRUE;
    return FALSE;
}

static gboolean log_read(void *state, const read_request *request, input *in, GError **error)
{
    static const line_format format = {"pbs1", sizeof(log_item), parse_line, take_item};
    log_reader *reader = state;
    const job_query *query = request->query;
    reader->place = input_name(in);
    scan_range range = {query->since, query->until, reader->job_numbers};
    scan_options options = {.indexed = request->config->pbs.index,
                            .state_dir = request->config->state_dir,
                            .publish = is_sites_own(reader)};
    return !query->finished || scan_input(in, &format, reader, &range, &options, NULL, error);
}

const file_format pbs_log_format = {"PBS accounting", recognise, log_begin,
                                    log_read,         NULL,      log_free};
