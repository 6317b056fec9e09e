/* fields.h - the attributes of a PBS job, as an accounting record or qstat -f gives them. */
#ifndef MEMREPORT_PBS_FIELDS_H
#define MEMREPORT_PBS_FIELDS_H

#include "util/span.h"

typedef enum {
    PBS_USER,
    PBS_OWNER, /* user@host */
    PBS_ACCOUNT,
    PBS_PROJECT,
    PBS_NAME,
    PBS_QUEUE,
    PBS_SERVER,
    PBS_STATE, /* qstat only */
    PBS_EXIT_STATUS,
    PBS_CREATED,
    PBS_START,
    PBS_END,
    PBS_MODIFIED,
    PBS_EXEC_HOST,

    PBS_MEM,
    PBS_PMEM,
    PBS_VMEM,
    PBS_PVMEM,
    PBS_SELECT,
    PBS_TASKS, /* Torque's -L */
    PBS_NODES,
    PBS_PLACE,
    PBS_NODECT,
    PBS_NCPUS,
    PBS_PROCS,
    PBS_NGPUS,
    PBS_WALLTIME,

    PBS_USED_MEM,
    PBS_USED_VMEM,
    PBS_USED_CPUT,
    PBS_USED_WALLTIME,

    PBS_PRO_MARK, /* any attribute that only one dialect has */
    PBS_TORQUE_MARK,
    PBS_FIELDS, /* their number, and also "none of them" */
} pbs_field;

/* Borrows its text. An absent or empty attribute has length 0. */
typedef struct {
    span id; /* 123[4].server */
    span value[PBS_FIELDS];
} pbs_fields;

/* The field for a key of either form, in any letter case, or PBS_FIELDS. Thread-safe. */
pbs_field pbs_field_find(span key);

/* Its key in an accounting record, for messages. */
const char *pbs_field_key(pbs_field field);

static inline gboolean pbs_has(const pbs_fields *fields, pbs_field field)
{
    return fields->value[field].length > 0;
}

#endif
