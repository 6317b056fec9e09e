#include "mail/plan.h"

#include "mail/harm.h"
#include "mail/opt_out.h"
#include "util/timestamp.h"

#define MOST_CARDS 3
/* A workload gets a card of its own from this share of the threshold. */
#define CARD_SHARE 0.1

void plan_settle(user_plan *plan, plan_outcome outcome, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *why = g_strdup_vprintf(format, args);
    va_end(args);
    g_free(plan->why);
    plan->why = why;
    plan->outcome = outcome;
}

static void plan_free(gpointer data)
{
    user_plan *plan = data;
    g_ptr_array_unref(plan->points);
    g_free(plan->why);
    g_free(plan);
}

static int compare_points(gconstpointer first, gconstpointer second)
{
    const mail_point *a = *(mail_point *const *)first;
    const mail_point *b = *(mail_point *const *)second;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    return a->kills->len != b->kills->len ? COMPARE(b->kills->len, a->kills->len)
                                          : COMPARE(b->waste, a->waste);
}

static gboolean is_held_back(const night_facts *facts, user_plan *plan)
{
    gint64 gap_days = facts->config->mail.gap_days;
    gint64 quiet_until = ledger_quiet_until(facts->book, plan->user);
    /* A message dated far ahead comes from a wrong clock, and must not silence anyone. */
    ledger_last_message(facts->book, plan->user, facts->night + nights_s(gap_days), &plan->last);
    if (harm_excludes_user(&facts->config->mail, plan->user))
        plan_settle(plan, OUTCOME_EXCLUDED, "excluded by mail.exclude");
    else if (quiet_until == OPT_OUT_FOR_GOOD)
        plan_settle(plan, OUTCOME_OPTED_OUT, "stopped their mail");
    else if (quiet_until > facts->night)
        plan_settle(plan, OUTCOME_OPTED_OUT, "snoozed until %s",
                    timestamp_label_date(quiet_until).text);
    else if (plan->last.night > 0 && facts->night - plan->last.night < nights_s(gap_days))
        plan_settle(plan, OUTCOME_IN_GAP, "mailed on %s, within the gap of %s",
                    timestamp_label_date(plan->last.night).text,
                    label_plural(gap_days, "day").text);
    return plan->outcome != OUTCOME_DUE;
}

/* From each name to the user's workloads that have it. */
static GHashTable *index_names(const user_report *user)
{
    GHashTable *names =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < user->workloads->len; i++) {
        workload_report *workload = user->workloads->pdata[i];
        if (!g_hash_table_contains(names, workload->name))
            g_hash_table_insert(names, (gpointer)workload->name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(names, workload->name), workload);
    }
    return names;
}

/* A point for every workload, from the window's report unless older news needs the other. */
static void gather_points(const night_facts *facts, const user_report *user, user_plan *plan)
{
    const user_report *recent = plan->figures;
    g_autoptr(GHashTable) in_window = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; recent && i < recent->workloads->len; i++) {
        workload_report *workload = recent->workloads->pdata[i];
        g_hash_table_insert(in_window, &workload->key, workload);
    }

    g_autoptr(GHashTable) names = index_names(user);
    gboolean older_news = !recent;
    for (guint i = 0; i < user->workloads->len; i++) {
        const workload_report *workload = user->workloads->pdata[i];
        mail_point *point = point_new(facts, g_hash_table_lookup(names, workload->name), workload,
                                      g_hash_table_lookup(in_window, &workload->key));
        g_ptr_array_add(plan->points, point);
        if (point->kind == POINT_KILL) {
            const kill_record *oldest = point->kills->pdata[point->kills->len - 1];
            older_news |= oldest->end < plan->report->since;
        }
    }
    if (older_news) {
        plan->report = survey_lookback(facts->survey);
        plan->figures = user;
    }
    for (guint i = 0; !older_news && i < plan->points->len; i++) {
        mail_point *point = plan->points->pdata[i];
        const workload_report *same = g_hash_table_lookup(in_window, &point->workload->key);
        point->workload = same ? same : point->workload;
    }
    g_ptr_array_sort(plan->points, compare_points);
}

typedef struct {
    gint64 last_end; /* of a job in the window that is not excluded */
    byte_seconds withheld;
    byte_seconds new_waste; /* in the workloads that one message could show */
    guint fixes;
} point_totals;

static point_totals add_up(const night_facts *facts, user_plan *plan)
{
    point_totals totals = {0};
    guint wasteful = 0;
    for (guint i = 0; i < plan->points->len; i++) {
        const mail_point *point = plan->points->pdata[i];
        gint64 last_end = survey_tally(facts->survey, point->workload)->last_end;
        totals.last_end = MAX(totals.last_end, last_end);
        totals.withheld += point->withheld ? point->waste : 0;
        totals.fixes += point->kind == POINT_FIXED;
        if (point->kind == POINT_WASTE && wasteful++ < MOST_CARDS)
            totals.new_waste += point->waste;
        plan->kills += point->kills->len;
    }
    return totals;
}

static gboolean deserves_card(const night_facts *facts, const user_plan *plan,
                              const mail_point *point)
{
    const mail_config *mail = &facts->config->mail;
    if (point->kind == POINT_KILL)
        return TRUE;
    if (mail->send_to == AUDIENCE_EVERYONE)
        return point->kind != POINT_FIXED &&
               survey_tally(facts->survey, point->workload)->last_end > 0;
    return point->kind == POINT_WASTE && plan->waste > 0 &&
           gib_hours(point->waste) >= mail->min_waste_gib_hours * CARD_SHARE;
}

/* Drops the points that the message will not make, and puts its cards first. */
static void choose_cards(const night_facts *facts, user_plan *plan)
{
    g_autoptr(GPtrArray) all = plan->points;
    plan->points = g_ptr_array_new_with_free_func((GDestroyNotify)point_free);
    g_ptr_array_set_free_func(all, NULL);
    for (guint i = 0; i < all->len; i++) {
        mail_point *point = all->pdata[i];
        if (plan->cards < MOST_CARDS && deserves_card(facts, plan, point))
            g_ptr_array_insert(plan->points, (gint)plan->cards++, point);
        else if (point->kind == POINT_KILL || point->kind == POINT_FIXED)
            g_ptr_array_add(plan->points, point);
        else
            point_free(point);
    }
}

/* For an administrator who sees much unused memory beside this user's name. */
static const char *why_no_cut(const user_report *user)
{
    gboolean may_cut = FALSE;
    gboolean lacks_advice = FALSE;
    for (guint i = 0; i < user->workloads->len; i++) {
        const workload_report *workload = user->workloads->pdata[i];
        may_cut |= workload->verdict == ADVICE_LOWER;
        lacks_advice |= workload->verdict == ADVICE_NONE;
    }
    if (may_cut)
        return "only harmless waste, such as in short jobs or within a fair share";
    if (usage_scored(&user->usage) == 0)
        return "no job has both a request and a trustworthy peak";
    return lacks_advice ? "no safe cut; their own report says why" : "no request to cut";
}

static void explain_silence(const night_facts *facts, const point_totals *totals, user_plan *plan)
{
    const mail_config *mail = &facts->config->mail;
    const user_report *recent = survey_user(facts->survey, plan->user);
    if (!recent || (mail->send_to == AUDIENCE_EVERYONE && totals->last_end > 0))
        plan_settle(plan, OUTCOME_NO_NEWS, "no job since the last message");
    else if (totals->last_end == 0)
        plan_settle(plan, OUTCOME_EXCLUDED, "every job is excluded by mail.exclude");
    else if (totals->withheld > 0 && gib_hours(totals->withheld) >= mail->min_waste_gib_hours)
        plan_settle(plan, OUTCOME_HAS_HEARD, "has heard tonight's advice, or followed the last");
    else if (totals->new_waste > 0)
        plan_settle(plan, OUTCOME_NO_NEWS, "%s GiB-hours to free, below the threshold of %s",
                    label_amount(gib_hours(totals->new_waste)).text,
                    label_amount(mail->min_waste_gib_hours).text);
    else if (recent->usage.killed_jobs > 0)
        plan_settle(plan, OUTCOME_NO_NEWS, "every memory kill is told, mended or excluded");
    else
        plan_settle(plan, OUTCOME_NO_NEWS, "%s", why_no_cut(recent));
}

static void decide(const night_facts *facts, user_plan *plan)
{
    const mail_config *mail = &facts->config->mail;
    point_totals totals = add_up(facts, plan);
    if (gib_hours(totals.new_waste) >= mail->min_waste_gib_hours)
        plan->waste = totals.new_waste;
    choose_cards(facts, plan);
    if (plan->kills > 0)
        plan_settle(plan, OUTCOME_DUE, "%s", label_plural(plan->kills, "memory kill").text);
    else if (plan->waste > 0 && plan->cards > 0)
        plan_settle(plan, OUTCOME_DUE, "%s GiB-hours to free",
                    label_amount(gib_hours(plan->waste)).text);
    else if (totals.fixes > 0)
        plan_settle(plan, OUTCOME_DUE, "fixed %s", label_plural(totals.fixes, "workload").text);
    else if (mail->send_to == AUDIENCE_EVERYONE && totals.last_end > 0 &&
             totals.last_end >= plan->last.night)
        plan_settle(plan, OUTCOME_DUE, "the regular report");
    else
        explain_silence(facts, &totals, plan);
}

/* Where the cap falls among equals, those who have waited longest go first. */
static int compare_plans(gconstpointer first, gconstpointer second)
{
    const user_plan *a = *(user_plan *const *)first;
    const user_plan *b = *(user_plan *const *)second;
    const int orders[] = {
        (int)a->outcome - (int)b->outcome,     COMPARE(b->kills > 0, a->kills > 0),
        COMPARE(b->waste, a->waste),           COMPARE(b->kills, a->kills),
        COMPARE(a->last.night, b->last.night),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i] != 0)
            return orders[i];
    return strcmp(a->user, b->user);
}

GPtrArray *plan_night(const night_facts *facts)
{
    GPtrArray *plans = g_ptr_array_new_with_free_func(plan_free);
    const GPtrArray *users = survey_lookback(facts->survey)->users;
    for (guint i = 0; i < users->len; i++) {
        const user_report *user = users->pdata[i];
        user_plan *plan = g_new(user_plan, 1);
        *plan = (user_plan){.user = user->user,
                            .report = survey_window(facts->survey),
                            .figures = survey_user(facts->survey, user->user),
                            .points = g_ptr_array_new_with_free_func((GDestroyNotify)point_free)};
        gboolean active = plan->figures != NULL;
        if (!is_held_back(facts, plan)) {
            gather_points(facts, user, plan);
            decide(facts, plan);
        }
        if (active || plan->outcome == OUTCOME_DUE)
            g_ptr_array_add(plans, plan);
        else
            plan_free(plan);
    }
    g_ptr_array_sort(plans, compare_plans);
    return plans;
}
