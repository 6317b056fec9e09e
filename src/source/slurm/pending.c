#include "source/slurm/slurm.h"
#include "util/error.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
static gboolean never(span head)
{
    return FALSE;
}
gboolean slurm_is_configured(const slurm_config *config)
{
    return config->slurmdbd_conf != NULL;
}
gboolean slurm_db_is_permitted(const slurm_config *config)
{
    return FALSE;
}
gboolean slurm_db_read(const read_request *request, GError **error)
{
    return error_set(error, "not written yet");
}
gboolean slurm_db_extent(const read_request *request, source_extent *extent, GError **error)
{
    return error_set(error, "not written yet");
}
gboolean slurm_commands_read(const read_request *request, GError **error)
{
    return error_set(error, "not written yet");
}
const file_format sacct_format = {"sacct text", never};
const file_format sstat_format = {"sstat text", never};
