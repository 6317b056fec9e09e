/* catch_all.h - names that say nothing about the work. */
#ifndef MEMREPORT_CATCH_ALL_H
#define MEMREPORT_CATCH_ALL_H

#include <glib.h>

/* The workload of jobs whose name is empty, or nothing but ids. */
#define UNNAMED_WORKLOAD "(unnamed)"

/* Whether unrelated jobs tend to share this name, which name_fold has folded. */
gboolean catch_all_matches(const char *name);

#endif
