#include "source/sge/sge.h"
#include "util/error.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
static gboolean never(span head)
{
    return FALSE;
}
gboolean sge_running_read(const read_request *request, GError **error)
{
    return error_set(error, "not written yet");
}
const file_format sge_qacct_format = {"qacct -j text", never};
const file_format sge_qstat_format = {"qstat -j text", never};
