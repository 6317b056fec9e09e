#include "mail/survey.h"

#include "analysis/advice.h"
#include "analysis/groups.h"
#include "analysis/reason.h"
#include "analysis/summary.h"
#include "mail/harm.h"
#include "mail/health.h"

/* Rides with each workload of the look-back. */
typedef struct {
    workload_tally tally;
    usage_totals usage; /* in the window */
    gint64 window_s;
} workload_note;

/* One user on one cluster. */
typedef struct {
    group_key key; /* the user's group, and the cluster */
    gboolean in_window;
    gint64 last_end; /* the latest of their tallies' */
} member_group;

struct mail_survey {
    const site_config *config;
    job_query window_query;
    job_query lookback_query;
    summary *window_summary; /* of totals only: its workloads come from the look-back's */
    summary *lookback_summary;
    site_report *window;
    site_report *lookback;
    GHashTable *users; /* the window's user_report by name */
    group_table *owners;
    group_table *members;
    group_table *killed_names; /* by member_group and workload name */
    GPtrArray *kill_lists;     /* owns those of the tallies */
    ledger *book;
    source_health *health;
};

static void free_kill(gpointer data)
{
    g_free(((kill_record *)data)->job_id);
    g_free(data);
}

static void add_kill(mail_survey *survey, workload_tally *tally, const job_record *job)
{
    kill_record *kill = g_new(kill_record, 1);
    *kill = (kill_record){g_strdup(job->job_id), job->end, job->requested_bytes};
    if (!tally->kills) {
        tally->kills = g_ptr_array_new_with_free_func(free_kill);
        g_ptr_array_add(survey->kill_lists, tally->kills);
    }
    g_ptr_array_add(tally->kills, kill);
}

static void take_note(void *space, const job_record *job, void *data)
{
    mail_survey *survey = data;
    workload_note *note = space;
    gboolean in_window = query_matches(&survey->window_query, job);
    gboolean killed = job->quality == PEAK_KILLED && query_matches(&survey->lookback_query, job);
    if (in_window) {
        usage_add(&note->usage, job);
        note->window_s += MAX(job->elapsed_s, 0);
    }
    if (!(in_window || killed) || harm_excludes_job(&survey->config->mail, job))
        return;
    if (killed)
        add_kill(survey, &note->tally, job);
    if (in_window) {
        note->tally.last_end = MAX(note->tally.last_end, job->end);
        note->tally.harm += harm_of_job(survey->config, job);
    }
}

static const workload_note *note_of(const workload_report *workload)
{
    static const workload_note blank;
    return workload->note ? workload->note : &blank;
}

static member_group *member_of(const mail_survey *survey, const char *user, const char *cluster)
{
    void *owner = group_table_find(survey->owners, NULL, user, 0);
    return group_table_find(survey->members, owner, cluster, 0);
}

/* A message may depend on any workload that shares a name with a killed one, that an earlier
 * message named, or that ran last. Of the rest it names only the most wasteful. */
static byte_seconds weigh(const workload_report *workload, void *data)
{
    mail_survey *survey = data;
    member_group *member = member_of(survey, workload->newest->user, workload->newest->cluster);
    gint64 last_end = note_of(workload)->tally.last_end;
    ledger_point earlier;
    if ((last_end > 0 && last_end == member->last_end) ||
        group_table_lookup(survey->killed_names, member, workload->name, 0) ||
        ledger_last_point(survey->book, workload, &earlier))
        return WEIGHT_PINNED;
    return survey_waste(survey, workload) + (last_end > 0);
}

mail_survey *survey_new(const site_config *config, const job_query *window)
{
    mail_survey *survey = g_new0(mail_survey, 1);
    survey->config = config;
    survey->window_query = survey->lookback_query = *window;
    survey->window_summary = summary_new(config, window, SUMMARY_TOTALS);
    survey->lookback_query.since = advice_evidence_query(config, window, window->until).since;
    survey->lookback_summary = summary_new(config, &survey->lookback_query, SUMMARY_WORKLOADS);
    summary_watch(survey->lookback_summary,
                  (summary_watcher){sizeof(workload_note), take_note, weigh, survey});
    survey->users = g_hash_table_new(g_str_hash, g_str_equal);
    survey->owners = group_table_new(sizeof(group_key), NULL);
    survey->members = group_table_new(sizeof(member_group), NULL);
    survey->killed_names = group_table_new(sizeof(group_key), NULL);
    survey->kill_lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    survey->health = health_new(config, window->until);
    return survey;
}

const job_query *survey_query(const mail_survey *survey)
{
    return summary_query(survey->lookback_summary);
}

gboolean survey_add(job_record *job, void *data, GError **error)
{
    mail_survey *survey = data;
    health_add(survey->health, job);
    if (!summary_add(job, survey->lookback_summary, error))
        return FALSE;
    if (job->quality == PEAK_KILLED)
        group_table_find(survey->killed_names, member_of(survey, job->user, job->cluster),
                         job->workload, 0);
    if (!query_matches(&survey->window_query, job))
        return TRUE;
    member_group *member = member_of(survey, job->user, job->cluster);
    member->in_window = TRUE;
    if (job->end > member->last_end && !harm_excludes_job(&survey->config->mail, job))
        member->last_end = job->end;
    return summary_add(job, survey->window_summary, error);
}

/* The window has the look-back's advice, and borrows its words. */
static void copy_advice(const mail_survey *survey, const user_report *whole, user_report *recent)
{
    g_ptr_array_set_free_func(recent->workloads, g_free);
    for (guint i = 0; i < whole->workloads->len; i++) {
        const workload_report *workload = whole->workloads->pdata[i];
        const workload_note *note = note_of(workload);
        if (note->usage.jobs == 0)
            continue;
        workload_report *copy = g_new(workload_report, 1);
        *copy = *workload;
        copy->usage = note->usage;
        copy->saving = workload_saving(workload, &note->usage, note->window_s);
        g_ptr_array_add(recent->workloads, copy);
    }
    for (guint i = 0; i < whole->starts->len; i++) {
        start_advice start = g_array_index(whole->starts, start_advice, i);
        if (!member_of(survey, whole->user, start.cluster)->in_window)
            continue;
        start.cluster = g_strdup(start.cluster);
        g_array_append_val(recent->starts, start);
    }
    g_free((char *)recent->start_text);
    recent->start_text = reason_for_starts(recent->starts);
}

gboolean survey_finish(mail_survey *survey, ledger *book, GPtrArray *warnings, GError **error)
{
    survey->book = book;
    if (!(survey->window = summary_finish(survey->window_summary, error)) ||
        !(survey->lookback = summary_finish(survey->lookback_summary, error)))
        return FALSE;
    g_clear_pointer(&survey->lookback_summary, summary_free);
    for (guint i = 0; i < survey->window->users->len; i++) {
        user_report *user = survey->window->users->pdata[i];
        g_hash_table_insert(survey->users, (gpointer)user->user, user);
    }
    for (guint i = 0; i < survey->lookback->users->len; i++) {
        const user_report *whole = survey->lookback->users->pdata[i];
        user_report *recent = g_hash_table_lookup(survey->users, whole->user);
        if (recent)
            copy_advice(survey, whole, recent);
    }
    site_report_sort(survey->window);
    /* One user's silence says nothing about a source. */
    if (!survey->window_query.user)
        health_warn(survey->health, warnings);
    return TRUE;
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
    (void)survey;
    return &note_of(workload)->tally;
}

byte_seconds survey_waste(const mail_survey *survey, const workload_report *workload)
{
    const workload_note *note = note_of(workload);
    byte_seconds waste =
        MIN(note->tally.harm, workload_saving(workload, &note->usage, note->window_s));
    return waste > 0 && harm_is_possible(survey->config, workload->newest) &&
                   !harm_excludes_job(&survey->config->mail, workload->newest)
               ? waste
               : 0;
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
    group_table_free(survey->owners);
    group_table_free(survey->members);
    group_table_free(survey->killed_names);
    g_ptr_array_unref(survey->kill_lists);
    health_free(survey->health);
    g_free(survey);
}
