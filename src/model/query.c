#include "model/query.h"

#include "util/span.h"

const job_query query_everything = {
    .since = QUERY_NO_START, .until = QUERY_NO_END, .finished = TRUE};

static gboolean text_matches(const char *wanted, const char *value)
{
    return !wanted || strcmp(wanted, value) == 0;
}

static gboolean id_matches(const char *wanted, const job_record *job)
{
    size_t length = strlen(wanted);
    /* strchr also finds the terminator, which is the exact match. */
    if (strncmp(wanted, job->job_id, length) == 0 && strchr("_+.[", job->job_id[length]))
        return TRUE;
    gint64 number = 0;
    return span_to_integer(span_of(wanted), G_MAXINT64, &number) && number == job->raw_id;
}

static gboolean any_id_matches(const char *const *ids, const job_record *job)
{
    for (; *ids; ids++)
        if (id_matches(*ids, job))
            return TRUE;
    return FALSE;
}

gboolean query_matches(const job_query *query, const job_record *job)
{
    /* Saved text may lack an end time; such a job is only in the unbounded window. */
    gboolean in_window = job->end == UNKNOWN
                             ? query->since == QUERY_NO_START && query->until == QUERY_NO_END
                             : query_covers(query, job->end);
    if (job_is_running(job) ? !query->running : !query->finished || !in_window)
        return FALSE;
    /* Slurm lower-cases cluster names as it stores them. */
    return text_matches(query->user, job->user) && text_matches(query->account, job->account) &&
           text_matches(query->partition, job->partition) &&
           (!query->cluster || g_ascii_strcasecmp(query->cluster, job->cluster) == 0) &&
           (!query->job_ids || any_id_matches(query->job_ids, job));
}
