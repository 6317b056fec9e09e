#include "source/sge/record.h"

#include "util/packed.h"

const sge_record sge_record_empty = {
    .queue = "",
    .owner = "",
    .name = "",
    .account = "",
    .pe = "",
    .category = "",
    .deleted_by = "",
    .odd_id = "",
    .usage = {.host = "", .pe_task = ""},
};

sge_record *sge_record_copy(const sge_record *record)
{
    sge_record draft = *record;
    const char **strings[] = {
        &draft.queue,    &draft.owner,      &draft.name,   &draft.account,    &draft.pe,
        &draft.category, &draft.deleted_by, &draft.odd_id, &draft.usage.host, &draft.usage.pe_task};
    sge_record *copy = packed_new(sizeof draft, strings, G_N_ELEMENTS(strings));
    *copy = draft;
    return copy;
}

/* g_int64_hash ignores the upper half before GLib 2.76. */
guint sge_key_hash(gconstpointer key)
{
    guint64 bits = (guint64) * (const gint64 *)key;
    return (guint)bits + (guint)(bits >> 32) * 2654435761U;
}
