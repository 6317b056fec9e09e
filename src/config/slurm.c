#include "config/slurm.h"

#define AT(field) offsetof(slurm_config, field)

const config_key slurm_config_keys[] = {
    {"slurmdbd_conf", KEY_PATH, AT(slurmdbd_conf)},
    {NULL},
};
