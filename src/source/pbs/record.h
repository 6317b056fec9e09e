/* record.h - the arithmetic from PBS attributes to a job, for logs and qstat alike. */
#ifndef MEMREPORT_PBS_RECORD_H
#define MEMREPORT_PBS_RECORD_H

#include "model/job.h"
#include "source/pbs/fields.h"

typedef struct {
    job_record job;
    /* The working, for pbs_explain. */
    pbs_field request_field; /* PBS_FIELDS if there is no request */
    gint64 shares;           /* the separate limits that the request is divided into */
    gint64 exit_status;      /* 0 if there is none */
    gboolean kill_inferred;  /* OUT_OF_MEMORY comes from a signal and the peak */
    gboolean times_scaled;   /* the node multiplied its wall and CPU times */
} pbs_record;

typedef enum {
    PBS_RECORD_JOB,
    PBS_RECORD_NONE,      /* an array's parent, or a job that has not started */
    PBS_RECORD_MALFORMED, /* error says why */
} pbs_outcome;

/* Fills record. Its strings lie in storage, whose content is replaced. Thread-safe. */
pbs_outcome pbs_record_build(const pbs_fields *fields, GString *storage, pbs_record *record,
                             GError **error);

/* Copies the record's strings from storage to place, which has room for storage->len bytes. */
void pbs_record_move_texts(pbs_record *record, const GString *storage, char *place);

/* A new job_detail that puts the working into words. */
job_detail *pbs_explain(const pbs_fields *fields, const pbs_record *record);

#endif
