#include "source/archive/fingerprint.h"

#include "model/job_columns.h"
#include "util/span.h"

/* Not those of util/key.h, which may change: these are stored. */
#define HASH_START 0xcbf29ce484222325U
#define HASH_FACTOR 0x9e3779b97f4a7c15U

static guint64 hash_number(guint64 hash, gint64 number)
{
    hash = (hash ^ (guint64)number) * HASH_FACTOR;
    return hash ^ hash >> 29;
}

/* Of the ASCII bytes alone, because bytes that are not UTF-8 are archived as U+FFFD. */
static guint64 hash_text(guint64 hash, const char *text)
{
    for (; *text; text++)
        if ((guchar)*text <= 0x7f)
            hash = (hash ^ (guchar)*text) * HASH_FACTOR;
    return hash_number(hash, 0);
}

static guint32 hash_name(const char *name)
{
    return name ? (guint32)hash_text(HASH_START, name) : 0;
}

static guint32 hash_cluster(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name ? name : "", -1);
    return hash_name(lower);
}

/* What all parts of an array have in common, or 0. */
static guint32 leading_number(const char *id)
{
    guint32 number = 0;
    for (; g_ascii_isdigit(*id); id++)
        number = number * 10 + (guint32)(*id - '0');
    return number;
}

guint64 fingerprint_identity(const job_record *job)
{
    guint64 hash = hash_text(HASH_START, job->job_id);
    /* Other schedulers' records do not name their cluster, so its name may change with the
     * configuration or the environment. */
    if (job->scheduler == SCHEDULER_SLURM || job->scheduler == SCHEDULER_UNKNOWN)
        hash = hash_text(hash, job->cluster);
    return hash_number(hash_number(hash, job->start), job->end);
}

guint32 fingerprint_content(const job_record *job)
{
    guint64 hash = HASH_START;
    for (const column *each = job_columns; each->name; each++) {
        if (!job_column_is_read(each))
            continue;
        column_value value = column_get(each, job);
        hash = column_is_text(each) ? hash_text(hash, value.text)
                                    : hash_number(hash, MAX(value.integer, UNKNOWN));
    }
    return (guint32)hash;
}

static guint32 cpu_rank(const job_record *job)
{
    return (guint32)CLAMP(job->cpu_s + 1, 0, G_MAXUINT32);
}

static float bounds_rank(const job_record *job)
{
    return (float)(job->peak_low_bytes + job->node_peak_bytes);
}

fingerprint fingerprint_of(const job_record *job)
{
    return (fingerprint){
        .identity = fingerprint_identity(job),
        .peak_bytes = job->peak_bytes,
        .bounds = bounds_rank(job),
        .content = fingerprint_content(job),
        .cpu_s = cpu_rank(job),
        .user = hash_name(job->user),
        .account = (guint16)hash_name(job->account),
        .id_number = leading_number(job->job_id),
        .raw_id = (guint32)job->raw_id,
        .partition = (guint16)hash_name(job->partition),
        .cluster = hash_cluster(job->cluster) & 0x7ff,
        .second_of_day = (guint32)(job->end % DAY_S) & 0x1ffff,
        .peak_kind = job->peak_kind & 0x3,
        .trusted = job_has_trusted_peak(job) != FALSE,
        .killed = job->quality == PEAK_KILLED,
    };
}

/* Steps are purged one by one, so what is left may still look like a whole job. But losing a step
 * can only lower the bounds and the CPU time, or hide a kill, where a late step does the opposite.
 */
gboolean fingerprint_knows_more(const fingerprint *archived, const job_record *live)
{
    gboolean killed = live->quality == PEAK_KILLED;
    if (archived->cpu_s > cpu_rank(live) || (archived->killed && !killed))
        return TRUE;
    /* The site has changed its word on what the scheduler's figure means. */
    if (live->peak_bytes > 0 && archived->peak_kind != live->peak_kind)
        return FALSE;
    if (archived->peak_bytes != live->peak_bytes)
        return archived->peak_bytes > live->peak_bytes;
    if (archived->cpu_s < cpu_rank(live) || killed != archived->killed)
        return FALSE;
    if (archived->bounds != bounds_rank(live))
        return archived->bounds > bounds_rank(live);
    /* Nothing was gained. The step that went was a measured one, or the one that cast doubt. */
    return archived->trusted != job_has_trusted_peak(live);
}

fingerprint_filter fingerprint_filter_for(const job_query *query)
{
    return (fingerprint_filter){query,
                                {.user = hash_name(query->user),
                                 .account = (guint16)hash_name(query->account),
                                 .partition = (guint16)hash_name(query->partition),
                                 .cluster = hash_cluster(query->cluster) & 0x7ff}};
}

static gboolean may_have_id(const char *const *ids, const fingerprint *archived)
{
    for (; *ids; ids++) {
        guint32 number = leading_number(*ids);
        if (number == archived->id_number || number == archived->raw_id)
            return TRUE;
    }
    return FALSE;
}

gboolean fingerprint_may_match(const fingerprint_filter *filter, gint64 day,
                               const fingerprint *archived)
{
    const job_query *query = filter->query;
    const fingerprint *wanted = &filter->wanted;
    return (!query->user || wanted->user == archived->user) &&
           query_covers(query, day * DAY_S + archived->second_of_day) &&
           (!query->account || wanted->account == archived->account) &&
           (!query->partition || wanted->partition == archived->partition) &&
           (!query->cluster || wanted->cluster == archived->cluster) &&
           (!query->job_ids || may_have_id(query->job_ids, archived));
}
