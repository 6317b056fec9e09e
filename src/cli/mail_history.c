#include "cli/mail_history.h"

#include "mail/ledger.h"
#include "render/table.h"
#include "render/terminal.h"
#include "util/timestamp.h"

typedef struct {
    text_table *text;
    table_writer *data;
} listing;

static void add_row(const ledger_message *message, void *data)
{
    const listing *rows = data;
    if (rows->data) {
        table_writer_add(rows->data, message);
        return;
    }
    const char *fate = column_get(column_find(ledger_message_columns, "fate"), message).text;
    text_table_add(rows->text, message->fate == FATE_SENT ? TONE_PLAIN : TONE_BAD,
                   (const char *[]){timestamp_label_date(message->night).text, message->user,
                                    message->address, fate,
                                    *message->detail ? message->detail : message->subject});
}

gboolean mail_history_print(const cli_context *context, GError **error)
{
    static const char *const headings[] = {"DATE", "USER", "ADDRESS", "FATE", "SUBJECT OR CAUSE",
                                           NULL};
    g_autoptr(ledger) book = ledger_copy(context->config->state_dir, error);
    g_autoptr(output) out = book ? cli_open_output(context, error) : NULL;
    if (!out)
        return FALSE;
    terminal screen = terminal_for(output_stream(out));
    g_autoptr(text_table) text = text_table_new(&screen, headings);
    g_autoptr(table_writer) data =
        context->format == FORMAT_TEXT
            ? NULL
            : table_writer_new(screen.out, context->format, ledger_message_columns);
    const job_query *window = context->window_given ? &context->query : &query_everything;
    ledger_list(book, context->query.user, window->since, window->until, add_row,
                &(listing){text, data});
    if (!ledger_check(book, error))
        return FALSE;
    if (data)
        table_writer_finish(data);
    else
        text_table_print(text);
    return output_commit(out, error);
}
