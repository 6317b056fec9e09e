#include "cli/empty.h"

#include <pwd.h>

#include "cli/read.h"
#include "source/archive/archive.h"
#include "util/timestamp.h"

/* Past this, the dates covered are not worth the wait; "memreport check" gives them. */
#define MOST_BYTES_SCANNED (512 * MIB)

static void describe_query(GString *text, const job_query *query)
{
    g_string_append(text, "No jobs");
    if (query->user)
        g_string_append_printf(text, " of %s", query->user);
    if (query->account)
        g_string_append_printf(text, " in account %s", query->account);
    if (query->partition)
        g_string_append_printf(text, " in partition %s", query->partition);
    if (query->cluster)
        g_string_append_printf(text, " on cluster %s", query->cluster);

    gboolean from = query->since != QUERY_NO_START;
    gboolean to = query->until != QUERY_NO_END;
    g_string_append(text, from || to ? " ended" : " were found");
    if (from)
        g_string_append_printf(text, " %s %s", to ? "between" : "since",
                               timestamp_label_minute(query->since).text);
    if (to)
        g_string_append_printf(text, " %s %s", from ? "and" : "before",
                               timestamp_label_minute(query->until).text);
    g_string_append_c(text, '.');
}

/* Returns whether the source is known to lack the user. */
static gboolean describe_source(GString *text, const cli_context *context, const job_source *source)
{
    g_autoptr(read_log) log = read_log_new();
    read_request request = {context->config, &context->query, log, NULL, NULL};
    source_extent extent;
    if (!source_tells_extent(source) || source->bytes > MOST_BYTES_SCANNED ||
        !source_find_extent(source, &request, &extent, NULL))
        return FALSE;
    if (extent.first_end == UNKNOWN)
        g_string_append_printf(text, " There is no finished job with an end time in %s.",
                               source->name);
    else
        g_string_append_printf(text, " The jobs in %s cover %s.", source->name,
                               timestamp_label_range(extent.first_end, extent.last_end).text);
    return !extent.knows_user;
}

/* Returns whether there is one, which may know a user whom the sources have forgotten. */
static gboolean describe_archive(GString *text, const cli_context *context)
{
    gint64 first = 0;
    gint64 last = 0;
    if (context->inputs || !archive_find_span(context->config, &first, &last))
        return FALSE;
    g_string_append_printf(text, " The archive covers %s.",
                           timestamp_label_range(first, last).text);
    return TRUE;
}

char *cli_explain_empty(const cli_context *context)
{
    const job_query *query = &context->query;
    GString *text = g_string_new(NULL);
    describe_query(text, query);

    g_autoptr(GPtrArray) sources = cli_sources(context, query, NULL);
    gboolean never_seen = sources != NULL;
    gboolean through_commands = FALSE;
    for (guint i = 0; sources && i < sources->len; i++) {
        const job_source *source = sources->pdata[i];
        never_seen &= describe_source(text, context, source);
        through_commands |= source->ask && !source->ask_extent;
    }
    never_seen &= !describe_archive(text, context);
    if (through_commands && g_strcmp0(query->user, g_get_user_name()) != 0)
        g_string_append(text, " The scheduler may hide other users' jobs from you.");

    if (query->user && never_seen)
        g_string_append_printf(text,
                               " The user %s is unknown there: check the spelling, or try "
                               "--all-users.",
                               query->user);
    else if (query->user && !context->inputs && !getpwnam(query->user))
        g_string_append_printf(text, " This machine has no user %s: check the spelling.",
                               query->user);
    else if (query->account || query->partition || query->cluster)
        g_string_append(text, " Check the names given, or widen the window with --days.");
    else if (query->since != QUERY_NO_START || query->until != QUERY_NO_END)
        g_string_append(
            text,
            " Widen the window with --days or --since; \"memreport check\" tests the source.");
    else
        g_string_append(text, " Only jobs that have ended are counted; --running and \"memreport "
                              "job\" show running ones.");
    return g_string_free(text, FALSE);
}

void cli_warn_empty(const cli_context *context)
{
    g_autofree char *why = cli_explain_empty(context);
    cli_warn("%s", why);
}
