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
    .usage = {.host = "", .pe_task = ""},
};

sge_record *sge_record_copy(const sge_record *record)
{
    sge_record draft = *record;
    const char **strings[] = {&draft.queue,      &draft.owner,      &draft.name,
                              &draft.account,    &draft.pe,         &draft.category,
                              &draft.deleted_by, &draft.usage.host, &draft.usage.pe_task};
    sge_record *copy = packed_new(sizeof draft, strings, G_N_ELEMENTS(strings));
    *copy = draft;
    return copy;
}
