/* log_line.h - the grammar of a PBS accounting log: DATE TIME;TYPE;JOBID;key=value ... */
#ifndef MEMREPORT_PBS_LOG_LINE_H
#define MEMREPORT_PBS_LOG_LINE_H

#include "source/pbs/fields.h"

/* Borrows its text. */
typedef struct {
    span stamp;
    char type; /* only E is a finished job; R, e and u repeat its usage */
    span id;
    span pairs;
} pbs_log_line;

/* FALSE if text is not a record of any type. */
gboolean pbs_log_line_split(span text, pbs_log_line *line);

/* Where a key is repeated the first stands. */
void pbs_log_line_fields(const pbs_log_line *line, pbs_fields *fields);

/* The leading stamp, which is in local time. */
gboolean pbs_log_line_time(const pbs_log_line *line, gint64 *seconds);

#endif
