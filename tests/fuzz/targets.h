/* targets.h - feed any bytes to one of our parsers. */
#ifndef MEMREPORT_FUZZ_TARGETS_H
#define MEMREPORT_FUZZ_TARGETS_H

#include "util/span.h"

typedef struct fuzz_target {
    const char *name; /* also its folder in seeds/ */
    /* Returns whether the text was accepted. */
    gboolean (*run)(const struct fuzz_target *target, span text);
    const void *format;
} fuzz_target;

/* Ends with a NULL name. */
extern const fuzz_target fuzz_targets[];

#endif
