#include "mail/harm.h"

#include <fnmatch.h>

static gboolean matches(char **patterns, const char *text)
{
    for (; patterns && *patterns; patterns++)
        if (fnmatch(*patterns, text, FNM_NOESCAPE) == 0)
            return TRUE;
    return FALSE;
}

gboolean harm_excludes_user(const mail_config *config, const char *user)
{
    return matches(config->exclude.users, user);
}

gboolean harm_excludes_job(const mail_config *config, const job_record *job)
{
    const mail_exclusions *exclude = &config->exclude;
    return matches(exclude->users, job->user) || matches(exclude->accounts, job->account) ||
           matches(exclude->partitions, job->partition) || matches(exclude->qos, job->qos);
}

static gint64 share_of_node(const partition_config *limits, gint64 taken, gint64 on_node)
{
    return limits->node_bytes > 0 && on_node > 0
               ? size_times(divide_up(limits->node_bytes, on_node), taken)
               : UNKNOWN;
}

/* The largest request that takes nothing from anyone else. */
static gint64 free_bytes(const site_config *config, const job_record *job)
{
    const partition_config *limits = config_partition(config, job->cluster, job->partition);
    if (job->request.unscheduled || job->request.scope == SCOPE_WHOLE_NODE || limits->whole_nodes)
        return SIZE_LIMIT_BYTES;
    gint64 gpu_share = job->gpus > 0 ? share_of_node(limits, job->gpus, limits->node_gpus) : 0;
    /* GPU nodes run out of GPUs first, so without their shape no harm can be shown. */
    if (gpu_share == UNKNOWN)
        return SIZE_LIMIT_BYTES;
    gint64 core_share = share_of_node(limits, job->cores, limits->node_cores);
    gint64 by_default = size_times(limits->default_per_core_bytes, job->cores);
    return MAX(gpu_share, MAX(core_share, by_default));
}

gboolean harm_is_possible(const site_config *config, const job_record *job)
{
    return job->requested_bytes > free_bytes(config, job);
}

byte_seconds harm_of_job(const site_config *config, const job_record *job)
{
    if (!job_is_scored(job) || job->elapsed_s < config->mail.min_job_minutes * MINUTE_S)
        return 0;
    gint64 share = free_bytes(config, job);
    gint64 excess = job->requested_bytes - MAX(share, job->need_bytes);
    return (byte_seconds)MAX(excess, 0) * job->elapsed_s;
}
