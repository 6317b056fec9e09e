#include "cli/options.h"

#include "util/error.h"
#include "util/timestamp.h"
#include "util/user.h"

#define MOST_DAYS 36600

static const char *const format_words[] = {"text", "csv", "json", "html", NULL};

/* The options that take one text value. */
typedef enum {
    USER,
    ACCOUNT,
    PARTITION,
    CLUSTER,
    DAYS,
    SINCE,
    UNTIL,
    CONFIG,
    SLURMDBD_CONF,
    SGE_COMPLEXES,
    FORMAT,
    OUTPUT,
    TEXT_OPTIONS,
} text_option;

struct cli_options {
    char *text[TEXT_OPTIONS];
    gboolean all_users;
    char **inputs;
    char **argv;
    site_config *config;
};

static char *list_formats(guint formats)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; format_words[i]; i++)
        if (formats & FORMAT_BIT(i))
            g_string_append_printf(list, "%s%s", list->len > 0 ? "|" : "", format_words[i]);
    return g_string_free(list, FALSE);
}

static void add_entries(GOptionContext *parser, const cli_command *command, cli_options *options,
                        const char *formats)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    char **value = options->text;
    const GOptionEntry selection[] = {
        {"user", 'u', 0, text, &value[USER], "Only this user's jobs", "NAME"},
        {"all-users", 'a', 0, G_OPTION_ARG_NONE, &options->all_users, "Every user's jobs", NULL},
        {"account", 'A', 0, text, &value[ACCOUNT], "Only this account or project", "NAME"},
        {"partition", 'p', 0, text, &value[PARTITION], "Only this partition or queue", "NAME"},
        {"cluster", 'M', 0, text, &value[CLUSTER], "Only this cluster", "NAME"},
        {NULL},
    };
    const GOptionEntry window[] = {
        {"days", 'd', 0, text, &value[DAYS], "Jobs that ended in the last N days", "N"},
        {"since", 'S', 0, text, &value[SINCE], "Jobs that ended at or after this", "DATE"},
        {"until", 'E', 0, text, &value[UNTIL], "Jobs that ended before this", "DATE"},
        {NULL},
    };
    const GOptionEntry sources[] = {
        {"input", 'i', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->inputs,
         "Read this file; repeatable, - is standard input", "FILE"},
        {"slurmdbd-conf", 0, 0, text, &value[SLURMDBD_CONF], "Read the database that FILE names",
         "FILE"},
        {"sge-complexes", 0, 0, text, &value[SGE_COMPLEXES], "Saved output of qconf -sc", "FILE"},
        {NULL},
    };
    const GOptionEntry result[] = {
        {"format", 'f', 0, text, &value[FORMAT], "The form of the result", formats},
        {"output", 'o', 0, text, &value[OUTPUT], "Replace FILE with the result", "FILE"},
        {NULL},
    };
    const GOptionEntry always[] = {
        {"config", 'c', 0, text, &value[CONFIG], "Use this configuration", "FILE"},
        {NULL},
    };
    const GOptionEntry *groups[] = {
        command->options,
        command->takes & TAKES_SELECTION ? selection : NULL,
        command->takes & TAKES_WINDOW ? window : NULL,
        command->takes & TAKES_SOURCES ? sources : NULL,
        command->formats ? result : NULL,
        always,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (groups[i])
            g_option_context_add_main_entries(parser, groups[i], NULL);
}

static gboolean parse_words(const cli_command *command, cli_options *options, GError **error)
{
    g_autofree char *program = g_strjoin(" ", "memreport", command->name, NULL);
    g_autofree char *formats = list_formats(command->formats);
    g_set_prgname(g_strchomp(program));
    g_autoptr(GOptionContext) parser = g_option_context_new(command->usage);
    g_option_context_set_summary(parser, command->summary);
    g_option_context_set_description(parser, command->details);
    g_option_context_set_strict_posix(parser, (command->takes & TAKES_PROGRAM) != 0);
    add_entries(parser, command, options, formats);
    return g_option_context_parse_strv(parser, &options->argv, error);
}

static gboolean parse_instant(const char *option, const char *text, gint64 *instant, GError **error)
{
    return !text || timestamp_parse(span_of(text), ZONE_LOCAL, instant) ||
           (strlen(text) >= 9 && span_to_integer(span_of(text), TIME_LIMIT_S, instant)) ||
           error_usage(error,
                       "%s: expected a date such as 2026-01-31 or 2026-01-31T08:00, found \"%s\"",
                       option, text);
}

static gboolean choose_window(const cli_command *command, const cli_options *options,
                              cli_context *context, GError **error)
{
    job_query *query = &context->query;
    char *const *value = options->text;
    gint64 days = options->inputs || value[SINCE] ? 0 : command->default_days;
    if (value[DAYS] && (!span_to_integer(span_of(value[DAYS]), MOST_DAYS, &days) || days == 0))
        return error_usage(error, "--days: expected a whole number from 1 to %d, found \"%s\"",
                           MOST_DAYS, value[DAYS]);
    if (value[DAYS] && value[SINCE] && value[UNTIL])
        return error_usage(error, "give at most two of --days, --since and --until");
    if (!parse_instant("--since", value[SINCE], &query->since, error) ||
        !parse_instant("--until", value[UNTIL], &query->until, error))
        return FALSE;

    context->window_given = value[DAYS] || value[SINCE] || value[UNTIL];
    if (days > 0 && value[SINCE]) {
        query->until = query->since + days * DAY_S;
    } else if (days > 0) {
        /* A job that ended within this very second is part of "the last N days". */
        if (!value[UNTIL])
            query->until = context->now + 1;
        query->since = MAX(query->until - days * DAY_S, QUERY_NO_START);
    }
    return query->since < query->until || error_usage(error, "--since must be before --until");
}

static gboolean choose_jobs(const cli_command *command, cli_options *options, cli_context *context,
                            GError **error)
{
    char **value = options->text;
    if (value[USER] && options->all_users)
        return error_usage(error, "give --user or --all-users, not both");
    if (command->own_jobs && !value[USER] && !options->all_users && !options->inputs &&
        !value[ACCOUNT])
        value[USER] = user_own_name();
    context->all_users = options->all_users;
    context->query = query_everything;
    context->query.user = value[USER];
    context->query.account = value[ACCOUNT];
    context->query.partition = value[PARTITION];
    context->query.cluster = value[CLUSTER];
    return choose_window(command, options, context, error);
}

static gboolean choose_format(const cli_command *command, const cli_options *options,
                              cli_context *context, GError **error)
{
    const char *wanted = options->text[FORMAT];
    int format = wanted ? span_find_word(span_of(wanted), format_words)
                        : MAX(g_bit_nth_lsf(command->formats, -1), 0);
    if (wanted && (format < 0 || !(command->formats & FORMAT_BIT(format)))) {
        g_autofree char *formats = list_formats(command->formats);
        return error_usage(error, "--format: expected %s, found \"%s\"", formats, wanted);
    }
    context->format = (output_format)format;
    context->output_path = options->text[OUTPUT];
    return TRUE;
}

static site_config *load_config(const cli_command *command, const char *path, GError **error)
{
    if (path || !command->tolerates_bad_config)
        return config_load(path, error);
    g_autoptr(GError) fault = NULL;
    site_config *config = config_load(NULL, &fault);
    if (fault)
        cli_warn("%s; going on without the configuration", fault->message);
    return config ? config : config_new();
}

static gboolean choose_sources(const cli_command *command, cli_options *options,
                               cli_context *context, GError **error)
{
    char **value = options->text;
    if (options->inputs && value[SLURMDBD_CONF])
        return error_usage(error, "give --input or --slurmdbd-conf, not both");
    site_config *config = options->config = load_config(command, value[CONFIG], error);
    if (!config)
        return FALSE;
    if (value[SLURMDBD_CONF])
        config_use_only_database(config, value[SLURMDBD_CONF]);
    if (value[SGE_COMPLEXES]) {
        g_free(config->sge.complexes);
        config->sge.complexes = g_strdup(value[SGE_COMPLEXES]);
    }
    context->config = config;
    context->inputs = options->inputs;
    return TRUE;
}

cli_options *cli_options_parse(const cli_command *command, char **argv, cli_context *context,
                               GError **error)
{
    g_autoptr(cli_options) options = g_new0(cli_options, 1);
    options->argv = g_strdupv(argv);
    if (!parse_words(command, options, error))
        return NULL;
    context->arguments = options->argv + 1;
    if (g_strcmp0(context->arguments[0], "--") == 0)
        context->arguments++;
    if (context->arguments[0] && !(command->takes & (TAKES_ARGUMENTS | TAKES_PROGRAM))) {
        error_usage(error, "unexpected argument \"%s\"", context->arguments[0]);
        return NULL;
    }
    gboolean ok = choose_jobs(command, options, context, error) &&
                  choose_format(command, options, context, error) &&
                  choose_sources(command, options, context, error);
    return ok ? g_steal_pointer(&options) : NULL;
}

void cli_options_free(cli_options *options)
{
    if (!options)
        return;
    for (int i = 0; i < TEXT_OPTIONS; i++)
        g_free(options->text[i]);
    g_strfreev(options->inputs);
    g_strfreev(options->argv);
    config_free(options->config);
    g_free(options);
}
