/* record.h - one accounting record, whether it came as colon fields, JSON or text. */
#ifndef MEMREPORT_SGE_RECORD_H
#define MEMREPORT_SGE_RECORD_H

#include "model/job.h"
#include "util/span.h"

/* What a record's own form says of the program that wrote it. */
typedef enum {
    FORM_SUN,     /* 43 fields: SGE 6.0 and 6.1 */
    FORM_CLASSIC, /* 45 fields: SGE 6.2 and its open descendants, which differ in meaning */
    FORM_SOGE,    /* text that only Son of Grid Engine prints */
    FORM_UNIVA,
    FORM_OCS,
} sge_form;

/* Whether each process's size was kept modulo 4 GiB. */
typedef enum {
    WRAP_NO,
    WRAP_MAYBE, /* the version is not known */
    WRAP_YES,
} sge_wrap;

/* What the job script, or one task of a parallel job, used. As in the records, a figure that
 * was not measured is 0. */
typedef struct {
    const char *host;
    const char *pe_task; /* empty for the master */
    gint64 start;
    gint64 end; /* 0 while it runs */
    gint64 failed;
    gint64 exit_status;
    double cpu_s;
    double rusage_cpu_s; /* ru_utime + ru_stime */
    double mem;          /* GiB x CPU seconds */
    gint64 maxvmem_bytes;
    gint64 ru_maxrss_bytes;
    gint64 maxrss_bytes;
    gint64 maxpss_bytes;
} sge_usage;

typedef struct sge_resource sge_resource;

/* The memory request that stands for the job. */
typedef struct {
    const sge_resource *resource; /* NULL if there is none */
    gint64 bytes;                 /* as typed */
    gint64 master_bytes;          /* where -scope gives the master another figure, or 0 */
    gboolean by_default;
} sge_request;

/* Strings are borrowed, and empty where the record has NONE. */
typedef struct {
    const char *queue;
    const char *owner;
    const char *name;
    const char *account;
    const char *pe;
    const char *category;
    const char *deleted_by;
    const char *odd_id; /* in place of job, in text that was edited */
    gint64 job;
    gint64 task; /* 0 unless it is of an array */
    gint64 submit;
    gint64 slots;
    sge_usage usage;
    sge_request request;

    sge_form form;
    job_state live_state;  /* STATE_UNKNOWN once it has ended */
    gint64 live_elapsed_s; /* 0 if not known */
    /* Set by sge_dialect_apply. */
    memory_kind maxvmem_kind;
    sge_wrap wrap;
} sge_record;

/* Empty strings and zeros. */
extern const sge_record sge_record_empty;

/* A copy that owns its strings, to g_free. */
sge_record *sge_record_copy(const sge_record *record);

/* Seconds, from a time in seconds, milliseconds or microseconds. One file may hold all three. */
static inline gint64 sge_time(gint64 stamp)
{
    const gint64 most_seconds = 99999999999;
    if (stamp > most_seconds * 1000)
        return MIN(stamp / 1000000, most_seconds);
    return stamp > most_seconds ? stamp / 1000 : stamp;
}

/* The job and task numbers in one, for tables made with sge_key_hash and g_int64_equal. */
static inline gint64 sge_record_key(const sge_record *record)
{
    return (gint64)((guint64)record->task << 32 | (guint64)record->job);
}

guint sge_key_hash(gconstpointer key);

/* The run time so far, or 0 if that is not known. */
static inline gint64 sge_record_elapsed_s(const sge_record *record)
{
    return record->live_state != STATE_UNKNOWN ? record->live_elapsed_s
                                               : record->usage.end - record->usage.start;
}

/* Whether it stands for a run that began and is over. */
static inline gboolean sge_usage_ran(const sge_usage *usage)
{
    return usage->start > 0 && usage->end > 0;
}

static inline const char *sge_unless_none(const char *text)
{
    return strcmp(text, "NONE") == 0 ? "" : text;
}

/* The highest job or task number: current releases count to 2^32. */
#define SGE_NUMBER_LIMIT ((gint64)G_MAXUINT32)

#endif
