/* name_fold.h - take out of a job name what changes from run to run. */
#ifndef MEMREPORT_NAME_FOLD_H
#define MEMREPORT_NAME_FOLD_H

#include "util/span.h"

/* Appends name with "#" for each number, sample id, barcode, hash, UUID and month of a date. */
void name_fold(GString *out, span name);

#endif
