#include "source/pbs/emit.h"

#include "model/job_detail.h"

pbs_emitter pbs_emitter_for(const read_request *request)
{
    return (pbs_emitter){request, g_string_new(NULL)};
}

void pbs_emitter_clear(pbs_emitter *emitter)
{
    g_string_free(emitter->storage, TRUE);
}

static void note_rules(pbs_emitter *emitter, const pbs_record *record)
{
    const job_record *job = &record->job;
    read_log *log = emitter->request->log;
    gboolean torque = job->scheduler == SCHEDULER_TORQUE;
    if (!(emitter->dialects_seen & (1U << job->scheduler)))
        read_log_version(log, torque ? "Torque" : "PBS Pro or OpenPBS");
    emitter->dialects_seen |= 1U << job->scheduler;
    if (torque && record->request_field == PBS_MEM && job->nodes > 1 &&
        !emitter->noted_torque_mem) {
        read_log_assume(log, "Torque's mem is taken to cover all of a job's nodes together.");
        emitter->noted_torque_mem = TRUE;
    }
}

gboolean pbs_emit_record(pbs_emitter *emitter, pbs_record *record, GError **error)
{
    if (!query_matches(emitter->request->query, &record->job))
        return TRUE;
    note_rules(emitter, record);
    return reader_emit(emitter->request, &record->job, error);
}

gboolean pbs_emit(pbs_emitter *emitter, const pbs_fields *fields, const char *place, gint64 line,
                  GError **error)
{
    const read_request *request = emitter->request;
    g_autoptr(GError) fault = NULL;
    pbs_record record;
    pbs_outcome outcome = pbs_record_build(fields, emitter->storage, &record, &fault);
    if (outcome == PBS_RECORD_MALFORMED)
        read_log_skip(request->log, place, line, "%s", fault->message);
    if (outcome != PBS_RECORD_JOB)
        return TRUE;
    g_autoptr(job_detail) detail = request->query->detail ? pbs_explain(fields, &record) : NULL;
    record.job.detail = detail;
    return pbs_emit_record(emitter, &record, error);
}
