#include "mail/survey.h"

#include "analysis/groups.h"
#include "analysis/summary.h"
#include "mail/harm.h"
#include "mail/health.h"

typedef struct {
    group_key key; /* the user, and the workload's key */
    workload_tally tally;
} tally_group;

struct mail_survey {
    const site_config *config;
    job_query window_query;
    job_query lookback_query;
    summary *window_summary;
    summary *lookback_summary;
    site_report *window;
    site_report *lookback;
    GHashTable *users; /* the window's user_report by name */
    group_table *tallies;
    source_health *health;
};

static void free_kill(gpointer data)
{
    g_free(((kill_record *)data)->job_id);
    g_free(data);
}

static void clear_tally(gpointer data)
{
    g_clear_pointer(&((tally_group *)data)->tally.kills, g_ptr_array_unref);
}

mail_survey *survey_new(const site_config *config, const job_query *window)
{
    mail_survey *survey = g_new0(mail_survey, 1);
    survey->config = config;
    survey->window_query = survey->lookback_query = *window;
    survey->window_summary = summary_new(config, window, SUMMARY_WORKLOADS);
    survey->lookback_query.since = survey_query(survey)->since;
    survey->lookback_summary = summary_new(config, &survey->lookback_query, SUMMARY_WORKLOADS);
    survey->users = g_hash_table_new(g_str_hash, g_str_equal);
    survey->tallies = group_table_new(sizeof(tally_group), clear_tally);
    survey->health = health_new(config, window->until);
    return survey;
}

const job_query *survey_query(const mail_survey *survey)
{
    return summary_query(survey->window_summary);
}

static workload_tally *tally_of(const mail_survey *survey, const char *user, guint64 key)
{
    return &((tally_group *)group_table_find(survey->tallies, NULL, user, (gint64)key))->tally;
}

static void add_kill(workload_tally *tally, const job_record *job)
{
    kill_record *kill = g_new(kill_record, 1);
    *kill = (kill_record){g_strdup(job->job_id), job->end, job->requested_bytes};
    if (!tally->kills)
        tally->kills = g_ptr_array_new_with_free_func(free_kill);
    g_ptr_array_add(tally->kills, kill);
}

gboolean survey_add(job_record *job, void *data, GError **error)
{
    mail_survey *survey = data;
    health_add(survey->health, job);
    if (!summary_add(job, survey->window_summary, error) ||
        !summary_add(job, survey->lookback_summary, error))
        return FALSE;
    if (!query_matches(&survey->lookback_query, job) ||
        harm_excludes_job(&survey->config->mail, job))
        return TRUE;

    workload_tally *tally = tally_of(survey, job->user, summary_last_key(survey->window_summary));
    if (job->quality == PEAK_KILLED)
        add_kill(tally, job);
    if (query_covers(&survey->window_query, job->end)) {
        tally->last_end = MAX(tally->last_end, job->end);
        tally->harm += harm_of_job(survey->config, job);
    }
    return TRUE;
}

void survey_finish(mail_survey *survey, GPtrArray *warnings)
{
    survey->window = summary_finish(survey->window_summary);
    g_clear_pointer(&survey->window_summary, summary_free);
    survey->lookback = summary_finish(survey->lookback_summary);
    g_clear_pointer(&survey->lookback_summary, summary_free);
    for (guint i = 0; i < survey->window->users->len; i++) {
        user_report *user = survey->window->users->pdata[i];
        g_hash_table_insert(survey->users, (gpointer)user->user, user);
    }
    /* One user's silence says nothing about a source. */
    if (!survey->window_query.user)
        health_warn(survey->health, warnings);
}

const site_report *survey_window(const mail_survey *survey)
{
    return survey->window;
}

const site_report *survey_lookback(const mail_survey *survey)
{
    return survey->lookback;
}

const user_report *survey_user(const mail_survey *survey, const char *user)
{
    return g_hash_table_lookup(survey->users, user);
}

const workload_tally *survey_tally(const mail_survey *survey, const workload_report *workload)
{
    return tally_of(survey, workload->newest->user, workload->key);
}

void survey_free(mail_survey *survey)
{
    if (!survey)
        return;
    summary_free(survey->window_summary);
    summary_free(survey->lookback_summary);
    g_hash_table_unref(survey->users);
    site_report_free(survey->window);
    site_report_free(survey->lookback);
    group_table_free(survey->tallies);
    health_free(survey->health);
    g_free(survey);
}
