/* months.h - totals by month: a roll-up's figures, without its look-up for each job. */
#ifndef MEMREPORT_MONTHS_H
#define MEMREPORT_MONTHS_H

#include "model/capacity.h"

typedef struct month_totals month_totals;

month_totals *months_new(void);

/* Accepts NULL. */
void months_free(month_totals *months);

void months_add(month_totals *months, const job_record *job);

void months_report(const month_totals *months, capacity_report *report);

#endif
