#include "source/pbs/emit.h"
#include "source/pbs/log_line.h"
#include "source/pbs/pbs.h"
#include "util/label.h"

#define LINES_TO_RECOGNISE 20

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

static gboolean read_line(pbs_emitter *emitter, const char *place, const input_line *raw,
                          GError **error)
{
    read_log *log = emitter->request->log;
    span text = span_trim((span){raw->text, raw->length});
    pbs_log_line line;
    if (!pbs_log_line_split(text, &line)) {
        if (text.length > 0 && text.text[0] != '#' && raw->complete)
            read_log_skip(log, place, raw->number, "expected DATE TIME;TYPE;JOBID;key=value ...");
        return TRUE;
    }
    if (line.type != 'E')
        return TRUE;
    pbs_fields fields;
    pbs_log_line_fields(&line, &fields);
    if (!raw->complete && !has_whole_usage(&fields)) {
        read_log_skip(log, place, raw->number, "the last line is cut short");
        return TRUE;
    }
    label end;
    gint64 stamp = 0;
    if (!pbs_has(&fields, PBS_END) && pbs_log_line_time(&line, &stamp)) {
        end = label_printf("%" G_GINT64_FORMAT, stamp);
        fields.value[PBS_END] = span_of(end.text);
    }
    return pbs_emit(emitter, &fields, place, raw->number, error);
}

static gboolean read_log_file(void *state, const read_request *request, input *in, GError **error)
{
    (void)state;
    g_auto(pbs_emitter) emitter = pbs_emitter_for(request);
    input_line line;
    int found = 0;
    while ((found = input_next_line(in, &line, error)) > 0)
        if (!read_line(&emitter, input_name(in), &line, error))
            return FALSE;
    return found == 0;
}

const file_format pbs_log_format = {"PBS accounting", recognise, .read = read_log_file};
