#include "cli/export_plan.h"

#include "model/job_columns.h"
#include "model/report.h"
#include "util/error.h"
#include "util/span.h"

static gboolean add_key(rollup_keys *by, const char *name, GError **error)
{
    const column *found = column_find(rollup_key_columns, name);
    if (g_ascii_strcasecmp(name, "job") == 0)
        return error_usage(error, "--by: job cannot be combined with other keys");
    if (!found) {
        g_autoptr(GString) names = g_string_new("job");
        for (const column *each = rollup_key_columns; each->name; each++)
            g_string_append_printf(names, ", %s", each->name);
        return error_usage(error, "--by: expected one or more of %s; found \"%s\"", names->str,
                           name);
    }
    rollup_key key = (rollup_key)(found - rollup_key_columns);
    if (rollup_keys_have(by, key))
        return error_usage(error, "--by: %s stands twice", found->name);
    by->keys[by->count++] = key;
    return TRUE;
}

static gboolean parse_keys(export_plan *plan, const char *keys, GError **error)
{
    if (!keys || span_equals_any_case(span_trim(span_of(keys)), "job")) {
        plan->kind = EXPORT_JOBS;
        plan->columns = column_list_new();
        column_list_append(plan->columns, job_columns, 0);
        return TRUE;
    }
    for (span rest = span_of(keys), piece; span_next(&rest, ',', &piece);) {
        g_autofree char *name = span_copy(span_trim(piece));
        if (!add_key(&plan->by, name, error))
            return FALSE;
    }
    gboolean advice = plan->by.count == 1 && plan->by.keys[0] == ROLLUP_WORKLOAD;
    plan->kind = advice ? EXPORT_WORKLOADS : EXPORT_TOTALS;
    plan->columns = advice ? workload_columns_new() : rollup_columns_new(&plan->by);
    return TRUE;
}

static gboolean choose_columns(export_plan *plan, const char *names, GError **error)
{
    g_autoptr(GArray) all = g_steal_pointer(&plan->columns);
    plan->columns = column_list_new();
    for (span rest = span_of(names), piece; span_next(&rest, ',', &piece);) {
        g_autofree char *name = span_copy(span_trim(piece));
        const column *found = column_find((const column *)all->data, name);
        if (!found)
            return error_usage(error, "--columns: \"%s\" is not among those of --list-columns",
                               name);
        if (column_find(export_plan_columns(plan), name))
            return error_usage(error, "--columns: %s stands twice", found->name);
        g_array_append_vals(plan->columns, found, 1);
    }
    return TRUE;
}

gboolean export_plan_parse(export_plan *plan, const char *keys, const char *columns, GError **error)
{
    return parse_keys(plan, keys, error) && (!columns || choose_columns(plan, columns, error));
}

void export_plan_clear(export_plan *plan)
{
    g_clear_pointer(&plan->columns, g_array_unref);
}
