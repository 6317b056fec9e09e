/* values.h - the numbers among a PBS job's attributes. */
#ifndef MEMREPORT_PBS_VALUES_H
#define MEMREPORT_PBS_VALUES_H

#include "source/pbs/fields.h"
#include "source/pbs/resources.h"

typedef struct {
    scheduler_kind dialect;
    gint64 number[PBS_FIELDS]; /* bytes, seconds or a count; UNKNOWN if absent or not a number */
    gint64 exit_status;        /* may be negative; 0 if absent */
    pbs_layout layout;         /* of select, -L or nodes, whichever the job has */
    pbs_field layout_field;    /* PBS_FIELDS if it has none */
} pbs_values;

/* Fails, naming the attribute, if one is malformed. */
gboolean pbs_values_parse(const pbs_fields *fields, pbs_values *values, GError **error);

#endif
