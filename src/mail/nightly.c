#include "mail/nightly.h"

#include "mail/address.h"
#include "mail/courier.h"
#include "mail/digest.h"
#include "mail/mail_view.h"
#include "mail/opt_out.h"
#include "util/error.h"
#include "util/timestamp.h"

/* Each message of unknown fate is lost for a gap, so a hanging relay is not offered more. */
#define MOST_UNKNOWN_IN_A_ROW 3

typedef struct {
    const nightly_options *options;
    const site_config *config;
    nightly_result *result;
    ledger *book;
    courier *post;
    template_set *templates;
    address_book *addresses;
    GPtrArray *letters; /* one for each of the first plans, those that are due */
    gint64 attempts;    /* that were not refused */
    int unknown_in_a_row;
} night_run;

static gboolean is_rehearsal(const night_run *run)
{
    return run->options->dry_run || run->options->redirect;
}

static void add_failure(night_run *run, const GError *error)
{
    g_ptr_array_add(run->result->failures, g_strdup(error->message));
}

/* What even a digest needs. */
static gboolean open_run(night_run *run, GError **error)
{
    const site_config *config = run->config;
    if (!config->mail.from)
        return error_set(error, "the mail has no sender: set mail.from in %s",
                         config->path ? config->path : CONFIG_DEFAULT_PATH);
    if (!letter_check_templates(run->templates, error))
        return FALSE;
    run->book = (is_rehearsal(run) ? ledger_copy : ledger_open)(config->state_dir, error);
    if (run->book)
        run->post = courier_new(config, run->options->dry_run, run->options->redirect, error);
    return run->post != NULL;
}

static void warn_of_read(const read_log *log, GPtrArray *warnings)
{
    if (log->skipped > 0)
        g_ptr_array_add(warnings, g_strdup_printf("%s could not be read; the first is %s",
                                                  label_plural(log->skipped, "record").text,
                                                  (const char *)log->skips->pdata[0]));
}

static gboolean make_plans(night_run *run, GError **error)
{
    const nightly_options *options = run->options;
    nightly_result *result = run->result;
    night_facts facts = {run->config, .book = run->book, .night = options->window.until};
    facts.kills_since = ledger_add_run(run->book, facts.night, options->window.since);
    run->addresses = address_book_new(run->config, error);
    if (!run->addresses || !(is_rehearsal(run) || opt_out_prepare(run->config, error)))
        return FALSE;

    g_autoptr(mail_survey) survey = survey_new(run->config, &options->window);
    if (!options->read(options->reader, survey_query(survey), survey_add, survey, error) ||
        !survey_finish(survey, run->book, result->warnings, error))
        return FALSE;
    warn_of_read(options->log, result->warnings);
    facts.survey = result->survey = g_steal_pointer(&survey);
    if (!opt_out_collect(run->config, run->book, result->warnings, error))
        return FALSE;
    g_ptr_array_unref(result->plans);
    result->plans = plan_night(&facts);
    return ledger_check(run->book, error);
}

/* All of them before any is sent, since a template may fail on one user's figures only. */
static gboolean compose_letters(night_run *run, GError **error)
{
    const GPtrArray *plans = run->result->plans;
    mail_commands commands =
        mail_commands_new(run->config, &run->options->window, run->options->inputs);
    gboolean ok = TRUE;
    for (guint i = 0; ok && i < plans->len; i++) {
        const user_plan *plan = plans->pdata[i];
        if (plan->outcome != OUTCOME_DUE)
            break;
        g_autoptr(json_object) view = view_of_plan(plan, &commands);
        letter *words = letter_new(run->templates, LETTER_TO_USER, view, error);
        g_ptr_array_add(run->letters, words);
        ok = words != NULL;
    }
    mail_commands_clear(&commands);
    return ok;
}

static void fail_user(night_run *run, user_plan *plan, const char *what, const GError *cause)
{
    plan_settle(plan, OUTCOME_FAILED, "%s: %s", what, cause->message);
    g_ptr_array_add(run->result->failures, g_strdup_printf("%s: %s", plan->user, plan->why));
}

/* Fails only if the ledger does. The intent is on disk before sendmail starts. */
static gboolean deliver(night_run *run, user_plan *plan, const letter *words, const char *address,
                        GError **error)
{
    ledger_message entry = {run->options->window.until,
                            plan->user,
                            address,
                            words->subject,
                            usage_efficiency(&plan->figures->usage),
                            FATE_UNKNOWN,
                            "the run ended before sendmail had answered"};
    ledger_begin(run->book);
    gint64 id = ledger_add_message(run->book, &entry);
    for (guint i = 0; i < plan->points->len; i++)
        point_record(plan->points->pdata[i], run->book, id);
    if (!ledger_commit(run->book, error))
        return FALSE;

    g_autoptr(GError) cause = NULL;
    const char *const to[] = {address, NULL};
    message_fate fate = courier_send(run->post, words, to, plan->user, &cause);
    run->attempts += fate != FATE_REFUSED;
    run->unknown_in_a_row = fate == FATE_UNKNOWN ? run->unknown_in_a_row + 1 : 0;
    if (fate == FATE_SENT)
        plan_settle(plan, OUTCOME_SENT, "%s, to %s", plan->why, address);
    else
        fail_user(run, plan, fate == FATE_REFUSED ? "not sent" : "may not have been sent", cause);
    return ledger_set_fate(run->book, id, fate, cause ? cause->message : "", error);
}

static gboolean serve(night_run *run, user_plan *plan, const letter *words, GError **error)
{
    g_autofree char *address = NULL;
    g_autoptr(GError) cause = NULL;
    if (run->attempts >= run->config->mail.max_messages)
        plan_settle(plan, OUTCOME_DEFERRED, "%s, but past mail.max_messages", plan->why);
    else if (run->unknown_in_a_row >= MOST_UNKNOWN_IN_A_ROW)
        plan_settle(plan, OUTCOME_DEFERRED, "%s, but sendmail has stopped answering", plan->why);
    else if (!address_book_find(run->addresses, plan->user, &address, &cause))
        fail_user(run, plan, "not sent", cause);
    else if (!address)
        plan_settle(plan, OUTCOME_NO_ADDRESS, "%s, but no address", plan->why);
    else
        return deliver(run, plan, words, address, error);
    return TRUE;
}

static gboolean mail_users(night_run *run, GError **error)
{
    if (!make_plans(run, error) || !compose_letters(run, error)) {
        g_prefix_error(error, "no user was mailed: ");
        g_ptr_array_set_size(run->result->plans, 0);
        return FALSE;
    }
    for (guint i = 0; i < run->result->plans->len; i++) {
        user_plan *plan = run->result->plans->pdata[i];
        if (i < run->letters->len && !serve(run, plan, run->letters->pdata[i], error))
            return FALSE;
        if (plan->outcome != OUTCOME_SENT)
            courier_withdraw(run->post, plan->user);
    }
    return TRUE;
}

static gboolean send_digest(night_run *run, GError **error)
{
    nightly_result *result = run->result;
    digest_facts facts = {run->book, result->survey ? survey_window(result->survey) : NULL,
                          result->plans, result->failures, result->warnings};
    g_autoptr(json_object) view = view_of_digest(&facts);
    gint64 since_last_s = run->options->window.until - ledger_last_digest(run->book);
    if (!is_rehearsal(run) && !digest_has_news(view) && ABS(since_last_s) < nights_s(1))
        return TRUE;
    g_autoptr(letter) words = letter_new(run->templates, LETTER_TO_ADMINS, view, error);
    const char *const *to = (const char *const *)run->config->mail.admins;
    if (words && courier_send(run->post, words, to, NULL, error) == FATE_SENT)
        return TRUE;
    g_prefix_error(error, "the digest was not sent: ");
    return FALSE;
}

static void note_unknown(const ledger_message *message, void *untold)
{
    if (message->fate == FATE_UNKNOWN)
        g_ptr_array_add(untold,
                        g_strdup_printf("%s: the fate of the message of %s is unknown, "
                                        "and it will not be repeated",
                                        message->user, timestamp_label_date(message->night).text));
}

static void note_untold(night_run *run)
{
    nightly_result *result = run->result;
    ledger_list_unreported(run->book, note_unknown, result->untold);
    for (guint i = 0; i < result->plans->len; i++) {
        const user_plan *plan = result->plans->pdata[i];
        if (plan->outcome == OUTCOME_NO_ADDRESS)
            g_ptr_array_add(result->untold, g_strdup_printf("%s: %s", plan->user, plan->why));
    }
}

static gboolean tell_admins(night_run *run, GError **error)
{
    gboolean wanted = run->config->mail.admins != NULL;
    gboolean sound = ledger_check(run->book, NULL);
    run->result->has_digest = wanted && send_digest(run, error);
    if (!run->result->has_digest)
        note_untold(run);
    if (wanted && !run->result->has_digest)
        return FALSE;
    ledger_begin(run->book);
    ledger_mark_reported(run->book);
    /* A ledger that broke earlier is among the failures already. */
    return !sound || ledger_commit(run->book, error);
}

nightly_result *nightly_run(const nightly_options *options)
{
    nightly_result *result = g_new(nightly_result, 1);
    *result = (nightly_result){g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(template_set) templates = template_set_new(options->config->template_dir);
    g_autoptr(GPtrArray) letters = g_ptr_array_new_with_free_func((GDestroyNotify)letter_free);
    night_run run = {options, options->config, result, .templates = templates, .letters = letters};

    g_autoptr(GError) error = NULL;
    g_autoptr(GError) digest_error = NULL;
    gboolean opened = open_run(&run, &error);
    if (!opened || !mail_users(&run, &error))
        add_failure(&run, error);
    if (opened && !tell_admins(&run, &digest_error))
        add_failure(&run, digest_error);
    address_book_free(run.addresses);
    courier_free(run.post);
    ledger_free(run.book);
    return result;
}

void nightly_result_free(nightly_result *result)
{
    g_ptr_array_unref(result->plans);
    g_ptr_array_unref(result->failures);
    g_ptr_array_unref(result->warnings);
    g_ptr_array_unref(result->untold);
    survey_free(result->survey);
    g_free(result);
}
