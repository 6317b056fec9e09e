#include "config/pbs.h"

#define AT(field) offsetof(pbs_config, field)

const config_key pbs_config_keys[] = {
    {"accounting", KEY_PATHS, AT(accounting)},
    {"index", KEY_BOOLEAN, AT(index), "true"},
    {NULL},
};
