#include "model/job_detail.h"

const char *const job_topic_words[] = {"request", "peak", "field", "seff", NULL};

job_detail *job_detail_new(void)
{
    job_detail *detail = g_new0(job_detail, 1);
    detail->parts = g_array_new(FALSE, FALSE, sizeof(job_part));
    detail->remarks = g_array_new(FALSE, FALSE, sizeof(job_remark));
    detail->strings = g_string_chunk_new(512);
    detail->references = 1;
    return detail;
}

job_detail *job_detail_ref(job_detail *detail)
{
    if (detail)
        detail->references++;
    return detail;
}

void job_detail_unref(job_detail *detail)
{
    if (!detail || --detail->references > 0)
        return;
    g_array_unref(detail->parts);
    g_array_unref(detail->remarks);
    g_string_chunk_free(detail->strings);
    g_free(detail);
}

void job_detail_add_part(job_detail *detail, const job_part *part)
{
    if (!detail)
        return;
    job_part copy = *part;
    copy.name = g_string_chunk_insert(detail->strings, part->name);
    copy.node = g_string_chunk_insert(detail->strings, part->node ? part->node : "");
    g_array_append_val(detail->parts, copy);
}

void job_detail_remark(job_detail *detail, job_topic topic, const char *format, ...)
{
    if (!detail)
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    job_remark remark = {topic, g_string_chunk_insert(detail->strings, text)};
    g_array_append_val(detail->remarks, remark);
}
