/* advice.h - the "advice" section: how jobs are grouped and advised. */
#ifndef MEMREPORT_CONFIG_ADVICE_H
#define MEMREPORT_CONFIG_ADVICE_H

#include "config/schema.h"

#define MOST_LOOKBACK_DAYS 3660

typedef struct {
    gint64 lookback_days;
    char **workload_patterns; /* a job name that matches is cut down to the first group */
    char **catch_all_names;   /* workload names that say nothing about the work */
} advice_config;

extern const config_key advice_config_keys[];

/* Compiles one of those patterns, to match any bytes. */
GRegex *advice_config_compile(const char *pattern, GError **error);

#endif
