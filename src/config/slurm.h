/* slurm.h - the "slurm" section: how to reach the accounting database. */
#ifndef MEMREPORT_CONFIG_SLURM_H
#define MEMREPORT_CONFIG_SLURM_H

#include "config/schema.h"

typedef struct {
    char *slurmdbd_conf;
} slurm_config;

extern const config_key slurm_config_keys[];

#endif
