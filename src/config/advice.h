/* advice.h - the "advice" section: how jobs are grouped and advised. */
#ifndef MEMREPORT_CONFIG_ADVICE_H
#define MEMREPORT_CONFIG_ADVICE_H

#include "config/schema.h"

typedef struct {
    gint64 lookback_days;
} advice_config;

extern const config_key advice_config_keys[];

#endif
