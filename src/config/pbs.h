/* pbs.h - the "pbs" section: PBS Pro, OpenPBS and Torque accounting logs. */
#ifndef MEMREPORT_CONFIG_PBS_H
#define MEMREPORT_CONFIG_PBS_H

#include "config/schema.h"

typedef struct {
    char **accounting;
    gboolean index;
} pbs_config;

extern const config_key pbs_config_keys[];

#endif
