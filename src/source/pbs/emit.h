/* emit.h - pass a PBS job on to a reader's caller. */
#ifndef MEMREPORT_PBS_EMIT_H
#define MEMREPORT_PBS_EMIT_H

#include "source/pbs/record.h"
#include "source/reader.h"

typedef struct {
    const read_request *request;
    GString *storage;
    guint dialects_seen; /* a bit for each scheduler_kind */
    gboolean noted_torque_mem;
} pbs_emitter;

pbs_emitter pbs_emitter_for(const read_request *request);
void pbs_emitter_clear(pbs_emitter *emitter);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pbs_emitter, pbs_emitter_clear)

/* Emits the job, if it is one and is wanted. A malformed one is counted as skipped at place and
 * line; only the sink's failure is an error. */
gboolean pbs_emit(pbs_emitter *emitter, const pbs_fields *fields, const char *place, gint64 line,
                  GError **error);

/* Emits a record that is built already, if it is wanted. */
gboolean pbs_emit_record(pbs_emitter *emitter, pbs_record *record, GError **error);

#endif
