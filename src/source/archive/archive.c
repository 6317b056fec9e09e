#include "source/archive/archive.h"

#include "model/job_detail.h"
#include "source/archive/matcher.h"

typedef struct {
    const read_request *request;
    archive_matcher *matcher;
} joint_read;

static gboolean pass_live(job_record *job, void *data, GError **error)
{
    const joint_read *read = data;
    archive_match match = {MATCH_NONE};
    if (job->end != UNKNOWN && !job_is_running(job) &&
        !matcher_pair(read->matcher, job, &match, error))
        return FALSE;
    return match.kind == MATCH_ARCHIVED || read->request->sink(job, read->request->data, error);
}

static gboolean pass_archived(job_record *job, void *data, GError **error)
{
    const joint_read *read = data;
    if (read->request->config->only_database && job->scheduler != SCHEDULER_SLURM)
        return TRUE;
    g_autoptr(job_detail) detail = job->detail =
        read->request->query->detail ? job_detail_new() : NULL;
    job_detail_remark(detail, TOPIC_PEAK,
                      "These figures come from memreport's archive, because the scheduler no "
                      "longer holds all of this job's records.");
    return reader_emit(read->request, job, error);
}

gboolean archive_read_with(const GPtrArray *live, const read_request *request, GError **error)
{
    const job_query *query = request->query;
    g_autoptr(archive_store) store = NULL;
    if (query->finished && !store_open_to_read(request->config, &store, error))
        return FALSE;
    if (!store)
        return sources_read(live, request, error);

    g_autoptr(archive_matcher) matcher = matcher_new(store, query);
    joint_read read = {request, matcher};
    read_request paired = {request->config, query, request->log, pass_live, &read};
    if (!sources_read(live, &paired, error))
        return FALSE;
    for (guint i = 0; i < store->days->len; i++) {
        gint64 day = g_array_index(store->days, gint64, i);
        if ((day + 1) * DAY_S > query->since && day * DAY_S < query->until &&
            !matcher_read_rest(matcher, day, pass_archived, &read, error))
            return FALSE;
    }
    return TRUE;
}

gboolean archive_find_span(const site_config *config, gint64 *first, gint64 *last)
{
    g_autoptr(archive_store) store = NULL;
    if (!store_open_to_read(config, &store, NULL) || !store || store->days->len == 0)
        return FALSE;
    *first = g_array_index(store->days, gint64, 0) * DAY_S + DAY_S / 2;
    *last = g_array_index(store->days, gint64, store->days->len - 1) * DAY_S + DAY_S / 2;
    return TRUE;
}
