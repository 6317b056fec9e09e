/* dialect.h - what maxvmem means in a record, which depends on the program that wrote it. */
#ifndef MEMREPORT_SGE_DIALECT_H
#define MEMREPORT_SGE_DIALECT_H

#include "source/sge/site.h"

/* For the records of one stretch of a file. Zeroed, it knows nothing. */
typedef struct {
    char version[24]; /* from the "# Version:" header */
    memory_kind classic_kind;
    sge_wrap wrap;
    int sampled; /* without a header: records that show both sizes */
    int sampled_resident;
    unsigned stated_forms;
} sge_dialect;

/* The text of a header, such as "6.2u5". */
sge_dialect sge_dialect_of_version(span version);

/* Counts a record as evidence, for a file without a header. */
void sge_dialect_sample(sge_dialect *dialect, const sge_record *record);

/* Sets the record's maxvmem_kind and wrap, and logs the version and any assumption. */
void sge_dialect_apply(sge_dialect *dialect, sge_site *site, sge_record *record);

#endif
