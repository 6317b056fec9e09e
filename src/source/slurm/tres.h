/* tres.h - Slurm's lists of trackable resources: "1=4,2=2000" or "cpu=4,mem=2000M". */
#ifndef MEMREPORT_SLURM_TRES_H
#define MEMREPORT_SLURM_TRES_H

#include "util/span.h"

/* Takes the next key=value off the front of list, passing over pieces without "=". */
static inline gboolean tres_next(span *list, span *key, span *value)
{
    while (span_next(list, ',', value))
        if (span_next(value, '=', key) && value->text)
            return TRUE;
    return FALSE;
}

/* The value of a whole key, or empty. */
static inline span tres_find(span list, const char *wanted)
{
    span key;
    span value;
    while (tres_next(&list, &key, &value))
        if (span_equals(key, wanted))
            return value;
    return span_of("");
}

#endif
