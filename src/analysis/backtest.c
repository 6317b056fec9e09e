#include "analysis/backtest.h"

#include "analysis/groups.h"
#include "analysis/recent.h"
#include "analysis/scoring.h"

#define PEER_FACTOR 1.2

/* The sets of runs that speak for a job. They are those of summary.c, so that a replay gives the
 * advice that a report would have given. */
typedef enum {
    CIRCLE_MEMBER, /* its user's, on its cluster */
    CIRCLE_WORKLOAD,
    CIRCLE_REQUEST,
    CIRCLES,
} circle_kind;
G_STATIC_ASSERT(CIRCLES == RECENT_LANES);

typedef struct job_form job_form;

typedef struct {
    group_key key;
    recent_runs runs;
    job_form *forms; /* of a workload, the last made first */
} circle;

/* What the runs of a workload share until its request changes. */
struct job_form {
    advice_request request;
    circle *circles[CIRCLES];
    job_form *earlier;
};

typedef struct {
    recent_run run;
    const job_form *form;
    gint64 need_bytes;
    char id[];
} past_job;

typedef struct {
    gint64 time;
    past_job *job;
} event;

struct backtest {
    const site_config *config;
    job_query window;
    job_query wanted;
    workload_namer *namer;
    group_table *users;
    group_table *circles[CIRCLES];
    GArray *ends;        /* event, for every job; it owns them */
    GArray *submissions; /* event, for those to score */
    gboolean sorted;
    gint64 unscored_jobs;
};

static void clear_circle(gpointer item)
{
    circle *group = item;
    recent_clear(&group->runs);
    while (group->forms) {
        g_autofree job_form *form = group->forms;
        group->forms = form->earlier;
    }
}

backtest *backtest_new(const site_config *config, const job_query *window)
{
    backtest *history = g_new0(backtest, 1);
    history->config = config;
    history->window = *window;
    history->wanted = advice_evidence_query(config, window, window->since);
    history->namer = workload_namer_new(config);
    history->users = group_table_new(sizeof(group_key), NULL);
    for (int i = 0; i < CIRCLES; i++)
        history->circles[i] = group_table_new(sizeof(circle), clear_circle);
    history->ends = g_array_new(FALSE, FALSE, sizeof(event));
    history->submissions = g_array_new(FALSE, FALSE, sizeof(event));
    return history;
}

const job_query *backtest_query(const backtest *history)
{
    return &history->wanted;
}

static gboolean same_request(const advice_request *a, const advice_request *b)
{
    return a->limits == b->limits && a->requested_bytes == b->requested_bytes &&
           a->units == b->units && a->nodes == b->nodes && a->kind == b->kind;
}

static const job_form *form_of(backtest *history, const job_record *job, workload_kind kind)
{
    void *user = group_table_find(history->users, NULL, job->user, 0);
    circle *member = group_table_find(history->circles[CIRCLE_MEMBER], user, job->cluster, 0);
    circle *work =
        group_table_find(history->circles[CIRCLE_WORKLOAD], member, job->workload, job->cores);
    advice_request request = advice_request_of(history->config, job, kind);
    if (work->forms && same_request(&work->forms->request, &request))
        return work->forms;
    circle *same =
        group_table_find(history->circles[CIRCLE_REQUEST], member, "", job->requested_bytes);
    job_form *form = g_new(job_form, 1);
    *form = (job_form){request, {member, work, same}, work->forms};
    work->forms = form;
    return form;
}

gboolean backtest_add(job_record *job, void *data, GError **error)
{
    (void)error;
    backtest *history = data;
    gboolean in_window = query_matches(&history->window, job);
    gint64 submitted = job->submit >= 0 ? job->submit : job->start;
    if (job->end < 0) {
        history->unscored_jobs += in_window;
        return TRUE;
    }

    workload_kind kind = workload_namer_apply(history->namer, job);
    size_t id_size = strlen(job->job_id) + 1;
    past_job *past = g_malloc(sizeof *past + id_size);
    past->run.facts = run_facts_of(job, kind);
    past->form = form_of(history, job, kind);
    past->need_bytes = scoring_need(job, &past->run.facts);
    memcpy(past->id, job->job_id, id_size);
    g_array_append_vals(history->ends, &(event){job->end, past}, 1);
    /* Clocks that disagree must not let a job learn from itself. */
    if (in_window && past->need_bytes > 0 && submitted >= 0)
        g_array_append_vals(history->submissions, &(event){MIN(submitted, job->end), past}, 1);
    else
        history->unscored_jobs += in_window;
    history->sorted = FALSE;
    return TRUE;
}

static int compare_times(gconstpointer first, gconstpointer second)
{
    const event *a = first;
    const event *b = second;
    return COMPARE(a->time, b->time);
}

static int compare_submissions(gconstpointer first, gconstpointer second)
{
    int order = compare_times(first, second);
    if (order)
        return order;
    const past_job *a = ((const event *)first)->job;
    const past_job *b = ((const event *)second)->job;
    order = COMPARE(strlen(a->id), strlen(b->id));
    order = order ? order : strcmp(a->id, b->id);
    order = order ? order : COMPARE(a->run.facts.end, b->run.facts.end);
    return order ? order
                 : strcmp(a->form->circles[CIRCLE_MEMBER]->key.text,
                          b->form->circles[CIRCLE_MEMBER]->key.text);
}

static void rewind_history(backtest *history)
{
    if (!history->sorted) {
        g_array_sort(history->ends, compare_times);
        g_array_sort(history->submissions, compare_submissions);
        history->sorted = TRUE;
    }
    for (int i = 0; i < CIRCLES; i++) {
        const GPtrArray *circles = group_table_items(history->circles[i]);
        for (guint k = 0; k < circles->len; k++)
            recent_clear(&((circle *)circles->pdata[k])->runs);
    }
}

/* Lets the circles know of the jobs that ended before now. Returns the index of the next. */
static guint learn_until(const GArray *ends, guint next, gint64 now)
{
    for (; next < ends->len && g_array_index(ends, event, next).time < now; next++) {
        past_job *past = g_array_index(ends, event, next).job;
        for (int i = 0; i < CIRCLES; i++)
            recent_add(&past->form->circles[i]->runs, i, &past->run);
    }
    return next;
}

static gint64 advise(const advice_rule *rule, const past_job *past, const evidence *runs,
                     gint64 since)
{
    evidence all_runs = recent_evidence(&past->form->circles[CIRCLE_MEMBER]->runs, since);
    if (runs->runs > 0)
        return advice_for_workload(rule, &past->form->request, runs, &all_runs).bytes;
    evidence same = recent_evidence(&past->form->circles[CIRCLE_REQUEST]->runs, since);
    gboolean may_start_lower =
        advice_start_for_any(rule, &all_runs, past->form->request.requested_bytes) ||
        advice_start_for_same(rule, &all_runs, &same);
    return may_start_lower ? advice_start_size(rule, &past->form->request) : UNKNOWN;
}

static backtest_job describe(const event *submission, gint64 advised_bytes, const evidence *runs)
{
    const past_job *past = submission->job;
    const group_key *member = &past->form->circles[CIRCLE_MEMBER]->key;
    const char *basis = runs->runs > 0 ? "workload" : "new_job";
    return (backtest_job){
        .job_id = past->id,
        .advised_bytes = advised_bytes,
        .cluster = member->text,
        .user = ((const group_key *)member->parent)->text,
        .workload = past->form->circles[CIRCLE_WORKLOAD]->key.text,
        .submit = submission->time,
        .requested_bytes = past->run.facts.requested_bytes,
        .need_bytes = past->need_bytes,
        .basis = advised_bytes > 0 ? basis : "",
    };
}

backtest_result backtest_replay(backtest *history, const advice_rule *rule,
                                backtest_cadence cadence, backtest_job_sink sink, void *data)
{
    const gint64 periods_s[] = {1, DAY_S, 7 * DAY_S};
    backtest_result result = {cadence, history->config->advice.lookback_days, UNKNOWN, UNKNOWN,
                              history->unscored_jobs};
    scoreboard board = {0};
    rewind_history(history);
    for (guint i = 0, next_end = 0; i < history->submissions->len; i++) {
        const event *submission = &g_array_index(history->submissions, event, i);
        const past_job *past = submission->job;
        gint64 now = submission->time / periods_s[cadence] * periods_s[cadence];
        gint64 since = now - result.lookback_days * DAY_S;
        next_end = learn_until(history->ends, next_end, now);

        evidence runs = recent_evidence(&past->form->circles[CIRCLE_WORKLOAD]->runs, since);
        backtest_job job = describe(submission, advise(rule, past, &runs, since), &runs);
        const double sizes[CONTENDERS] = {
            [CONTENDER_MAX] = (double)evidence_peak(&runs) * PEER_FACTOR,
            [CONTENDER_ADVICE] = (double)job.advised_bytes,
        };
        scoreboard_add(&board, &past->run.facts, past->need_bytes, past->form->request.cores,
                       sizes);
        result.first_end =
            i == 0 ? past->run.facts.end : MIN(result.first_end, past->run.facts.end);
        result.last_end = MAX(result.last_end, past->run.facts.end);
        if (sink)
            sink(&job, data);
    }
    scoreboard_read(&board, result.scores);
    return result;
}

void backtest_free(backtest *history)
{
    if (!history)
        return;
    for (guint i = 0; i < history->ends->len; i++)
        g_free(g_array_index(history->ends, event, i).job);
    g_array_unref(history->ends);
    g_array_unref(history->submissions);
    for (int i = 0; i < CIRCLES; i++)
        group_table_free(history->circles[i]);
    group_table_free(history->users);
    workload_namer_free(history->namer);
    g_free(history);
}
