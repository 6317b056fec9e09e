#include "source/pbs/pbs.h"
#include "util/error.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
static gboolean never(span head)
{
    return FALSE;
}
char **pbs_find_accounting(void)
{
    return NULL;
}
gboolean pbs_commands_read(const read_request *request, GError **error)
{
    return error_set(error, "not written yet");
}
const file_format pbs_log_format = {"PBS accounting", never};
const file_format pbs_qstat_format = {"qstat -f text", never};
