/* job_detail.h - the arithmetic behind one job, as its source explains it. */
#ifndef MEMREPORT_JOB_DETAIL_H
#define MEMREPORT_JOB_DETAIL_H

#include "model/job.h"

/* A step or task record. */
typedef struct {
    const char *name;
    job_state state;
    gint64 start;
    gint64 end;
    gint64 tasks;
    gint64 nodes;
    gint64 largest_bytes; /* its largest task or process */
    gint64 total_bytes;
    const char *node; /* where the largest ran; may be NULL */
} job_part;

typedef enum {
    TOPIC_REQUEST, /* where the request came from */
    TOPIC_PEAK,    /* how the peak follows from the parts, or why it is in doubt */
    TOPIC_FIELD,   /* a raw field, its value and its meaning */
    TOPIC_SEFF,    /* what seff prints instead, and why */
} job_topic;
extern const char *const job_topic_words[];

typedef struct {
    job_topic topic;
    const char *text; /* whole sentences */
} job_remark;

struct job_detail {
    GArray *parts;   /* job_part */
    GArray *remarks; /* job_remark */
    GStringChunk *strings;
    int references;
};

job_detail *job_detail_new(void);

/* Both accept NULL. */
job_detail *job_detail_ref(job_detail *detail);
void job_detail_unref(job_detail *detail);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_detail, job_detail_unref)

/* Both copy their text, and do nothing for a NULL detail. */
void job_detail_add_part(job_detail *detail, const job_part *part);
void job_detail_remark(job_detail *detail, job_topic topic, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif
