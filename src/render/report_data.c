#include "render/report_data.h"

#include "model/job_columns.h"
#include "render/json.h"
#include "render/table.h"

void report_write_csv(FILE *out, const site_report *report, gboolean workloads)
{
    g_autoptr(GArray) columns = workloads ? workload_columns_new() : user_columns_new();
    g_autoptr(table_writer) table = table_writer_new(out, FORMAT_CSV, (column *)columns->data);
    for (guint i = 0; i < report->users->len; i++) {
        const user_report *user = report->users->pdata[i];
        if (!workloads)
            table_writer_add(table, user);
        for (guint j = 0; workloads && j < user->workloads->len; j++)
            table_writer_add(table, user->workloads->pdata[j]);
    }
    table_writer_finish(table);
}

json_object *json_from_records(const column *columns, GArray *records)
{
    json_object *array = json_object_new_array();
    for (size_t i = 0; records && i < records->len; i++)
        json_object_array_add(
            array,
            json_from_record(columns, records->data + i * g_array_get_element_size(records)));
    return array;
}

static json_object *json_from_users(const GPtrArray *users, gboolean workloads)
{
    g_autoptr(GArray) user_columns = user_columns_new();
    g_autoptr(GArray) workload_columns = workload_columns_new();
    json_object *array = json_object_new_array();
    for (guint i = 0; i < users->len; i++) {
        const user_report *user = users->pdata[i];
        json_object *entry = json_from_record((column *)user_columns->data, user);
        json_object_array_add(array, entry);
        if (!workloads)
            continue;
        json_object *list = json_object_new_array();
        for (guint j = 0; j < user->workloads->len; j++)
            json_object_array_add(list, json_from_record((column *)workload_columns->data,
                                                         user->workloads->pdata[j]));
        json_object_object_add(entry, "workloads", list);
        json_object_object_add(entry, "new_jobs", json_from_records(start_columns, user->starts));
    }
    return array;
}

static json_object *json_from_bound(gint64 instant)
{
    return json_from_time(instant > 0 && instant <= TIME_LIMIT_S ? instant : UNKNOWN);
}

void report_write_json(FILE *out, const site_report *report, gboolean workloads,
                       const read_log *log)
{
    json_object *document = json_object_new_object();
    json_object_object_add(document, "since", json_from_bound(report->since));
    json_object_object_add(document, "until", json_from_bound(report->until));
    json_object_object_add(document, "clusters", json_from_texts(report->clusters));
    json_object_object_add(document, "totals", json_from_record(usage_columns, &report->usage));
    json_object_object_add(document, "users", json_from_users(report->users, workloads));
    json_object_object_add(document, "assumptions", json_from_texts(log->assumptions));
    json_object_object_add(document, "skipped_records", json_from_integer(log->skipped));
    json_print(out, document);
}
