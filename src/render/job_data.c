#include "render/job_data.h"

#include "model/job_columns.h"
#include "model/job_detail.h"
#include "render/report_data.h"

#define PART(field) offsetof(job_part, field)

static const column part_columns[] = {
    {"name", COLUMN_TEXT, PART(name)},
    {"state", COLUMN_WORD, PART(state), .words = job_state_words},
    {"start", COLUMN_TIME, PART(start)},
    {"end", COLUMN_TIME, PART(end)},
    {"tasks", COLUMN_INTEGER, PART(tasks)},
    {"nodes", COLUMN_INTEGER, PART(nodes)},
    {"largest_bytes", COLUMN_INTEGER, PART(largest_bytes)},
    {"total_bytes", COLUMN_INTEGER, PART(total_bytes)},
    {"largest_node", COLUMN_TEXT, PART(node)},
    {NULL},
};

static const column remark_columns[] = {
    {"topic", COLUMN_WORD, offsetof(job_remark, topic), .words = job_topic_words},
    {"text", COLUMN_TEXT, offsetof(job_remark, text)},
    {NULL},
};

json_object *json_from_job(const job_record *job, const workload_report *workload)
{
    const job_detail *detail = job->detail;
    json_object *object = json_from_record(job_columns, job);
    json_object_object_add(object, "parts",
                           json_from_records(part_columns, detail ? detail->parts : NULL));
    json_object_object_add(object, "remarks",
                           json_from_records(remark_columns, detail ? detail->remarks : NULL));
    g_autoptr(GArray) columns = workload_columns_new();
    json_object_object_add(object, "advice",
                           workload && !job_is_running(job)
                               ? json_from_record((column *)columns->data, workload)
                               : NULL);
    return object;
}
