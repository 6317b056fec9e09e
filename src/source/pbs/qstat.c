/* The text of qstat -f: "Job Id: ID", then indented "key = value" lines. */
#include "source/pbs/emit.h"
#include "source/pbs/pbs.h"
#include "util/error.h"

#define JOB_HEADING "Job Id:"
#define VALUE_LIMIT_BYTES (16 * MIB)

typedef struct {
    pbs_emitter emitter;
    const char *place;
    GString *id;
    gint64 id_line; /* 0 before the first job */
    GString *values[PBS_FIELDS];
    pbs_field open_field; /* the one that a continuation line extends */
    size_t indent;        /* of this job's attributes; G_MAXSIZE before the first */
    gboolean uses_tasks;  /* it was submitted with Torque's -L */
    GString *tasks;
} qstat_reader;

static gboolean is_heading(span text)
{
    size_t length = strlen(JOB_HEADING);
    return text.length > length && span_equals_any_case((span){text.text, length}, JOB_HEADING);
}

static gboolean split_attribute(span text, span *key, span *value)
{
    if (!span_next(&text, '=', key) || !text.text)
        return FALSE;
    *key = span_trim(*key);
    *value = span_trim(text);
    return key->length > 0 && !memchr(key->text, ' ', key->length);
}

static gboolean is_json(span head)
{
    return span_starts_with(span_trim(head), "{") && span_contains(head, "\"pbs_version\"");
}

static gboolean recognise(span head)
{
    if (is_json(head))
        return TRUE;
    gboolean in_job = FALSE;
    span line;
    span key;
    span value;
    while (span_next(&head, '\n', &line)) {
        if (in_job && split_attribute(line, &key, &value))
            return TRUE;
        in_job |= is_heading(span_trim(line));
    }
    return FALSE;
}

static gboolean emit_job(qstat_reader *reader, GError **error)
{
    if (reader->id_line == 0)
        return TRUE;
    pbs_fields fields = {.id = {reader->id->str, reader->id->len}};
    for (pbs_field field = 0; field < PBS_FIELDS; field++)
        fields.value[field] = (span){reader->values[field]->str, reader->values[field]->len};
    if (reader->uses_tasks && !pbs_has(&fields, PBS_TASKS))
        fields.value[PBS_TASKS] = span_trim((span){reader->tasks->str, reader->tasks->len});
    if (!pbs_has(&fields, PBS_STATE) && !pbs_has(&fields, PBS_EXIT_STATUS)) {
        read_log_skip(reader->emitter.request->log, reader->place, reader->id_line,
                      "job %.*s has no job_state", SPAN_FORMAT(fields.id));
        return TRUE;
    }
    return pbs_emit(&reader->emitter, &fields, reader->place, reader->id_line, error);
}

static void begin_job(qstat_reader *reader, span id, gint64 line)
{
    g_string_append_len(g_string_truncate(reader->id, 0), id.text, (gssize)id.length);
    reader->id_line = line;
    for (pbs_field field = 0; field < PBS_FIELDS; field++)
        g_string_truncate(reader->values[field], 0);
    reader->open_field = PBS_FIELDS;
    reader->indent = G_MAXSIZE;
    reader->uses_tasks = FALSE;
    g_string_truncate(reader->tasks, 0);
}

/* Torque 6 shows a -L request in pieces. This puts it together as the log spells it. */
static void read_task_attribute(qstat_reader *reader, span key, span value)
{
    static const char *const pieces[][2] = {{"req_information.task_count.", " -L tasks="},
                                            {"req_information.lprocs.", ":lprocs="},
                                            {"req_information.memory.", ":memory="},
                                            {"req_information.gpus.", ":gpus="}};
    if (span_equals(key, "request_version"))
        reader->uses_tasks = span_equals(value, "2");
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++)
        if (span_starts_with(key, pieces[i][0]) && reader->tasks->len < VALUE_LIMIT_BYTES)
            g_string_append_printf(reader->tasks, "%s%.*s", pieces[i][1], SPAN_FORMAT(value));
}

static gboolean extend_value(qstat_reader *reader, span text, GError **error)
{
    if (reader->open_field == PBS_FIELDS)
        return TRUE;
    GString *value = reader->values[reader->open_field];
    g_string_append_len(value, text.text, (gssize)text.length);
    return value->len <= VALUE_LIMIT_BYTES ||
           error_set(error, "%s:%" G_GINT64_FORMAT ": the job's %s is longer than 16 MiB",
                     reader->place, reader->id_line, pbs_field_key(reader->open_field));
}

/* In columns, so that a tab and the spaces that a terminal pastes for it are alike. */
static size_t measure_indent(const char *text)
{
    size_t width = 0;
    for (; *text == ' ' || *text == '\t'; text++)
        width += *text == '\t' ? 8 - width % 8 : 1;
    return width;
}

static gboolean read_line(qstat_reader *reader, const input_line *line, GError **error)
{
    span text = span_trim((span){line->text, line->length});
    size_t indent = measure_indent(line->text);
    if (indent > reader->indent)
        return extend_value(reader, text, error);
    if (is_heading(text)) {
        if (!emit_job(reader, error))
            return FALSE;
        begin_job(reader, span_trim(span_after(text, strlen(JOB_HEADING))), line->number);
        return TRUE;
    }
    if (text.length == 0 || reader->id_line == 0)
        return TRUE;

    /* What is left unindented is the rest of a value that holds a raw newline. */
    reader->open_field = PBS_FIELDS;
    span key;
    span value;
    if ((indent == 0 && reader->indent != 0 && reader->indent != G_MAXSIZE) ||
        !split_attribute(text, &key, &value))
        return TRUE;
    reader->indent = MAX(indent, reader->indent == G_MAXSIZE ? 0 : reader->indent);
    pbs_field field = pbs_field_find(key);
    if (field == PBS_FIELDS)
        read_task_attribute(reader, key, value);
    else if (reader->values[field]->len == 0)
        reader->open_field = field;
    return extend_value(reader, value, error);
}

static gboolean read_lines(qstat_reader *reader, input *in, GError **error)
{
    input_line line;
    int found = 0;
    while ((found = input_next_line(in, &line, error)) > 0)
        if (!read_line(reader, &line, error))
            return FALSE;
    return found == 0 && emit_job(reader, error);
}

static gboolean read_qstat(void *state, const read_request *request, input *in, GError **error)
{
    (void)state;
    if (is_json(input_head(in)))
        return error_set(error, "%s is qstat's JSON; save \"qstat -f\" without \"-F json\"",
                         input_name(in));
    qstat_reader reader = {.emitter = pbs_emitter_for(request),
                           .place = input_name(in),
                           .id = g_string_new(NULL),
                           .open_field = PBS_FIELDS,
                           .indent = G_MAXSIZE,
                           .tasks = g_string_new(NULL)};
    for (pbs_field field = 0; field < PBS_FIELDS; field++)
        reader.values[field] = g_string_new(NULL);
    gboolean ok = read_lines(&reader, in, error);
    for (pbs_field field = 0; field < PBS_FIELDS; field++)
        g_string_free(reader.values[field], TRUE);
    g_string_free(reader.id, TRUE);
    g_string_free(reader.tasks, TRUE);
    pbs_emitter_clear(&reader.emitter);
    return ok;
}

const file_format pbs_qstat_format = {"qstat -f text", recognise, .read = read_qstat};
