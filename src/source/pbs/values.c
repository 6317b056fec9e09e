#include "source/pbs/values.h"

#include "util/error.h"
#include "util/timestamp.h"

typedef enum {
    VALUE_TEXT,
    VALUE_TIME,
    VALUE_DURATION,
    VALUE_COUNT,
    VALUE_SIZE,
} value_type;

static const char *const expectations[] = {"", "a time", "a duration", "a count", "a size"};

static const value_type types[PBS_FIELDS] = {
    [PBS_CREATED] = VALUE_TIME,       [PBS_START] = VALUE_TIME,
    [PBS_END] = VALUE_TIME,           [PBS_MODIFIED] = VALUE_TIME,
    [PBS_MEM] = VALUE_SIZE,           [PBS_PMEM] = VALUE_SIZE,
    [PBS_VMEM] = VALUE_SIZE,          [PBS_PVMEM] = VALUE_SIZE,
    [PBS_NCPUS] = VALUE_COUNT,        [PBS_PROCS] = VALUE_COUNT,
    [PBS_NGPUS] = VALUE_COUNT,        [PBS_WALLTIME] = VALUE_DURATION,
    [PBS_USED_MEM] = VALUE_SIZE,      [PBS_USED_VMEM] = VALUE_SIZE,
    [PBS_USED_CPUT] = VALUE_DURATION, [PBS_USED_WALLTIME] = VALUE_DURATION,
};

static gboolean parse_time(span text, gint64 *seconds)
{
    /* Some releases print both forms: "1365519707 (Tue Apr  9 15:01:47 2013)". */
    span rest = text;
    span word = text;
    span_next(&rest, ' ', &word);
    return span_to_integer(word, TIME_LIMIT_S, seconds) || timestamp_parse_scheduler(text, seconds);
}

static gboolean parse_number(span text, value_type type, scheduler_kind dialect, gint64 *number)
{
    double seconds = 0;
    switch (type) {
    case VALUE_TIME:
        return parse_time(text, number);
    case VALUE_DURATION:
        if (!duration_parse(text, &seconds) || seconds > (double)TIME_LIMIT_S)
            return FALSE;
        *number = (gint64)seconds;
        return TRUE;
    case VALUE_COUNT:
        return span_to_integer(text, COUNT_LIMIT, number);
    default:
        return pbs_size_parse(text, dialect, number);
    }
}

static gboolean malformed(const pbs_fields *fields, pbs_field field, const char *expectation,
                          GError **error)
{
    return error_set(error, "%s: expected %s, found \"%.*s\"", pbs_field_key(field), expectation,
                     SPAN_FORMAT(fields->value[field]));
}

static gboolean parse_exit_status(span text, gint64 *status)
{
    gboolean negative = span_starts_with(text, "-");
    if (!span_to_integer(span_after(text, negative ? 1 : 0), G_MAXUINT32, status))
        return FALSE;
    *status = negative ? -*status : *status;
    return TRUE;
}

static scheduler_kind find_dialect(const pbs_fields *fields)
{
    if (pbs_has(fields, PBS_SELECT) || pbs_has(fields, PBS_PRO_MARK))
        return SCHEDULER_PBS;
    /* PBS Pro turns every "nodes" into a "select". */
    gboolean torque = pbs_has(fields, PBS_TORQUE_MARK) || pbs_has(fields, PBS_TASKS) ||
                      pbs_has(fields, PBS_NODES);
    return torque ? SCHEDULER_TORQUE : SCHEDULER_PBS;
}

static gboolean parse_layout(const pbs_fields *fields, pbs_values *values)
{
    const span *text = fields->value;
    if (pbs_has(fields, values->layout_field = PBS_SELECT))
        return pbs_select_parse(text[PBS_SELECT], "mem", &values->layout);
    if (pbs_has(fields, values->layout_field = PBS_TASKS))
        return pbs_tasks_parse(text[PBS_TASKS], &values->layout);
    if (pbs_has(fields, values->layout_field = PBS_NODES))
        return pbs_nodes_parse(text[PBS_NODES], &values->layout);
    values->layout_field = PBS_FIELDS;
    values->layout = (pbs_layout){0};
    return TRUE;
}

gboolean pbs_values_parse(const pbs_fields *fields, pbs_values *values, GError **error)
{
    values->dialect = find_dialect(fields);
    for (pbs_field field = 0; field < PBS_FIELDS; field++) {
        gint64 *number = &values->number[field];
        *number = UNKNOWN;
        if (types[field] != VALUE_TEXT && pbs_has(fields, field) &&
            !parse_number(fields->value[field], types[field], values->dialect, number))
            return malformed(fields, field, expectations[types[field]], error);
    }
    /* Only a fallback for exec_host, so an odd one does not cost the record. */
    span_to_integer(fields->value[PBS_NODECT], COUNT_LIMIT, &values->number[PBS_NODECT]);

    values->exit_status = 0;
    if (pbs_has(fields, PBS_EXIT_STATUS) &&
        !parse_exit_status(fields->value[PBS_EXIT_STATUS], &values->exit_status))
        return malformed(fields, PBS_EXIT_STATUS, "a whole number", error);
    return parse_layout(fields, values) ||
           malformed(fields, values->layout_field, "counts and sizes", error);
}
