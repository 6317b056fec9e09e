#include "cli/commands.h"
#include "util/error.h"

static gboolean run(cli_context *context, GError **error)
{
    (void)context;
    return error_set(error, "not written yet");
}

const cli_command archive_command = {.name = "archive", .summary = "", .details = "", .run = run};
