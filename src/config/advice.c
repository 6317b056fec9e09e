#include "config/advice.h"

#define AT(field) offsetof(advice_config, field)

const config_key advice_config_keys[] = {
    {"lookback_days", KEY_INTEGER, AT(lookback_days), "30", 1, 3660},
    {NULL},
};
