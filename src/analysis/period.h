/* period.h - local days and months, and the share of a job's run time in each. */
#ifndef MEMREPORT_PERIOD_H
#define MEMREPORT_PERIOD_H

#include "model/job.h"

typedef enum {
    PERIOD_DAY,
    PERIOD_MONTH,
} period_unit;

/* As the local clock has it, so a day may last 23 or 25 hours. */
typedef struct {
    gint64 start;
    gint64 end;                    /* the next one's start */
    char month[sizeof "2025-02"];  /* both are empty for a job without times */
    char day[sizeof "2025-02-10"]; /* empty for a month */
} period;

typedef struct calendar calendar;

calendar *calendar_new(period_unit unit);

/* Accepts NULL. */
void calendar_free(calendar *dates);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(calendar, calendar_free)

/* The period that holds instant. It lives as long as the calendar. */
const period *calendar_find(calendar *dates, gint64 instant);

/* is_last marks the period in which the job ended, where it is to be counted. */
typedef void (*period_sink)(const period *part, gint64 seconds, gboolean is_last, void *data);

/* Passes on each period that job touched. The seconds add up to elapsed_s exactly; time spent
 * suspended is taken evenly from all. A run of over ten years goes whole to its last period. */
void period_split(calendar *dates, const job_record *job, period_sink sink, void *data);

#endif
