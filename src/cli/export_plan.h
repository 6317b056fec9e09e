/* export_plan.h - what --by and --columns ask an export for. */
#ifndef MEMREPORT_EXPORT_PLAN_H
#define MEMREPORT_EXPORT_PLAN_H

#include "analysis/rollup.h"

typedef enum {
    EXPORT_JOBS,      /* rows are job_record */
    EXPORT_WORKLOADS, /* workload_report */
    EXPORT_TOTALS,    /* rollup_row */
} export_kind;

typedef struct {
    export_kind kind;
    rollup_keys by;
    GArray *columns;
} export_plan;

/* Both lists are separated by commas; NULL means jobs, and every column. Fails with a usage
 * error. plan starts zeroed, and is to be cleared either way. */
gboolean export_plan_parse(export_plan *plan, const char *keys, const char *columns,
                           GError **error);
void export_plan_clear(export_plan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(export_plan, export_plan_clear)

static inline const column *export_plan_columns(const export_plan *plan)
{
    return (const column *)plan->columns->data;
}

#endif
