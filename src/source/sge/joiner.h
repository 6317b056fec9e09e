/* joiner.h - bring the task records of a parallel job to its master record.
 *
 * Tasks are written before their master, but files are read in any order and a window may
 * start between the two. So a parallel master waits until the end if it was running when its
 * file or the window began, and otherwise a little, if it is likely to have tasks. */
#ifndef MEMREPORT_SGE_JOINER_H
#define MEMREPORT_SGE_JOINER_H

#include "source/sge/site.h"

/* How far a task's times may lie outside its master's, since hosts' clocks differ. */
#define SGE_CLOCK_SLACK_S (2 * MINUTE_S)

typedef struct sge_joiner sge_joiner;

/* site is borrowed. */
sge_joiner *sge_joiner_new(sge_site *site);

/* Accepts NULL. */
void sge_joiner_free(sge_joiner *joiner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sge_joiner, sge_joiner_free)

/* Says that the next records begin a file, or a file joined onto another. */
void sge_joiner_mark_seam(sge_joiner *joiner);

/* Emits the job now or later. The record is borrowed for the call. */
gboolean sge_joiner_add(sge_joiner *joiner, const sge_record *record, GError **error);

/* From now on keeps only tasks of the masters that wait. Returns the earliest time at which
 * such a task can have ended, or G_MAXINT64. */
gint64 sge_joiner_close(sge_joiner *joiner);

/* Emits all that waits. */
gboolean sge_joiner_finish(sge_joiner *joiner, GError **error);

#endif
