/* tally.h - totals by partition and by account. */
#ifndef MEMREPORT_TALLY_H
#define MEMREPORT_TALLY_H

#include "analysis/capacity/sample.h"
#include "config/config.h"

#define TALLY_PARTITION_LIMIT 2000
#define TALLY_GROUP_LIMIT 200000

typedef struct site_tally site_tally;

/* config is borrowed. */
site_tally *tally_new(const site_config *config);

/* Accepts NULL. */
void tally_free(site_tally *tally);

/* Counts job, and gives the number of its group: its account in its partition. Fails past the
 * limits. */
gboolean tally_count(site_tally *tally, const job_record *job, guint *group, GError **error);

/* Call once, after the last job and before the rest. Numbers the partitions, busiest first, and
 * fills in their table and the summary's totals. */
void tally_close(site_tally *tally, capacity_report *report);

guint tally_partitions(const site_tally *tally);

/* Sets what job takes from its partition. Several threads may do this at once. */
void tally_locate(const site_tally *tally, sized_job *job);

/* For each group, what its jobs strand and leave unused, and what the advice would free. */
typedef struct tally_sums tally_sums;

/* To g_free. */
tally_sums *tally_sums_new(const site_tally *tally);

void tally_sums_add(tally_sums *sums, const sized_job *job);
void tally_sums_merge(const site_tally *tally, tally_sums *sums, const tally_sums *more);

/* Adds sums to the partitions and the summary, and lists the accounts. */
void tally_report(const site_tally *tally, const tally_sums *sums, capacity_report *report);

#endif
