#include "mail/health.h"

#include "analysis/groups.h"
#include "util/timestamp.h"

/* Samplers miss shorter jobs on a healthy cluster too. */
#define SAMPLED_S (5 * MINUTE_S)
#define ENOUGH_JOBS 3

typedef struct {
    group_key key; /* the cluster's name and scheduler */
    gint64 last_end;
    gint64 recent_jobs; /* long enough to be sampled */
    gint64 recent_peaks;
} cluster_health;

struct source_health {
    gint64 recent; /* since when there should be jobs */
    group_table *clusters;
};

source_health *health_new(const site_config *config, gint64 night)
{
    source_health *health = g_new(source_health, 1);
    *health = (source_health){night - config->mail.source_silent_days * DAY_S,
                              group_table_new(sizeof(cluster_health), NULL)};
    return health;
}

void health_add(source_health *health, const job_record *job)
{
    cluster_health *cluster =
        group_table_find(health->clusters, NULL, job->cluster, job->scheduler);
    cluster->last_end = MAX(cluster->last_end, job->end);
    if (job->end >= health->recent && job->elapsed_s >= SAMPLED_S) {
        cluster->recent_jobs++;
        cluster->recent_peaks += job->peak_bytes > 0;
    }
}

static const char *name_of(const cluster_health *cluster)
{
    if (*cluster->key.text)
        return cluster->key.text;
    return cluster->key.number ? scheduler_words[cluster->key.number] : "The source";
}

void health_warn(const source_health *health, GPtrArray *warnings)
{
    const GPtrArray *clusters = group_table_items(health->clusters);
    if (clusters->len == 0)
        g_ptr_array_add(
            warnings, g_strdup("Every source has gone quiet: no job with an end time was found."));
    for (guint i = 0; i < clusters->len; i++) {
        const cluster_health *cluster = clusters->pdata[i];
        if (cluster->last_end < health->recent)
            g_ptr_array_add(warnings,
                            g_strdup_printf("%s has gone quiet: its last job ended on %s.",
                                            name_of(cluster),
                                            timestamp_label_minute(cluster->last_end).text));
        else if (cluster->recent_jobs >= ENOUGH_JOBS &&
                 cluster->recent_peaks * 2 < cluster->recent_jobs)
            g_ptr_array_add(
                warnings, g_strdup_printf("%s has stopped measuring: %s of its last %s have a "
                                          "peak on record.",
                                          name_of(cluster), label_count(cluster->recent_peaks).text,
                                          label_plural(cluster->recent_jobs, "job").text));
    }
}

void health_free(source_health *health)
{
    group_table_free(health->clusters);
    g_free(health);
}
