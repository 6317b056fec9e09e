/* text_row.h - the fields that sacct and sstat print, and the meaning of one row of them. */
#ifndef MEMREPORT_SLURM_TEXT_ROW_H
#define MEMREPORT_SLURM_TEXT_ROW_H

#include "source/csv/cell.h"
#include "source/slurm/run.h"

/* Live sacct is asked for them in this order. Those that users type come late, but not last. */
typedef enum {
    FIELD_JOB_ID,
    FIELD_JOB_ID_RAW,
    FIELD_CLUSTER,
    FIELD_USER,
    FIELD_ACCOUNT,
    FIELD_PARTITION,
    FIELD_QOS,
    FIELD_STATE,
    FIELD_EXIT_CODE,
    FIELD_SUBMIT,
    FIELD_START,
    FIELD_END,
    FIELD_ELAPSED,
    FIELD_SUSPENDED,
    FIELD_TOTAL_CPU,
    FIELD_NODES,
    FIELD_CPUS,
    FIELD_CPUS_ASKED,
    FIELD_TASKS,
    FIELD_MEMORY_ASKED,
    FIELD_TRES,
    FIELD_MAX_RSS,
    FIELD_MAX_RSS_NODE,
    FIELD_USAGE_MIN,
    FIELD_USAGE_TOTAL,
    FIELD_NAME,
    FIELD_COMMENT,
    FIELD_SUBMIT_LINE,
    FIELD_UID,
    /* Saved text may have these in place of better ones. */
    FIELD_FIRST_SUBSTITUTE,
    FIELD_ELAPSED_RAW = FIELD_FIRST_SUBSTITUTE,
    FIELD_TRES_ASKED,
    FIELD_AVE_RSS,
    FIELD_USAGE_MAX,
    FIELD_USAGE_AVE,
    FIELD_COUNT,
    FIELD_NONE = FIELD_COUNT,
} text_field;

/* As Slurm spells them. */
extern const char *const text_field_words[];

/* By any of its names, in any letter case. */
text_field text_field_find(span name);

/* Whether users type a column's text, so that it may hold the separator or a newline. */
gboolean text_column_is_free(span name);

typedef struct {
    /* Set by the caller. A field that the table lacks has a NULL text. */
    span cells[FIELD_COUNT];

    span job_id;      /* without the step */
    gboolean is_step; /* else a job */
    gboolean pending;
    slurm_step figures; /* without its name and node; of the whole job for a job */
    gint64 average_bytes;
    gint64 submit;
    gint64 elapsed_s;
    gint64 suspended_s;
    gint64 gpus;
    gint64 raw_id;
    gint64 uid;
    slurm_request request; /* without its submit line */
} text_row;

static inline gboolean text_row_has(const text_row *row, text_field field)
{
    return row->cells[field].text != NULL;
}

/* Whether text is a job's or step's id. If so, sets the row's job_id and is_step, and the kind
 * and number in its figures. */
gboolean text_row_parse_id(text_row *row, span text);

/* Reads the cells into the rest of the row. Returns the first field that is not as Slurm prints
 * it, or FIELD_NONE. dates is the file's, for those that a spreadsheet has respelt. */
text_field text_row_parse(text_row *row, date_order *dates);

#endif
