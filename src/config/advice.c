#include "config/advice.h"

#include "util/error.h"

#define AT(field) offsetof(advice_config, field)

GRegex *advice_config_compile(const char *pattern, GError **error)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, error);
}

static gboolean check_pattern(const char *pattern, GError **error)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(GRegex) regex = advice_config_compile(pattern, &fault);
    return regex || error_set(error, "expected a regular expression (%s)", fault->message);
}

const config_key advice_config_keys[] = {
    {"lookback_days", KEY_INTEGER, AT(lookback_days), "30", 1, MOST_LOOKBACK_DAYS},
    {"workload_patterns", KEY_TEXTS, AT(workload_patterns), .check = check_pattern},
    {"catch_all_names", KEY_TEXTS, AT(catch_all_names), .check = check_pattern},
    {NULL},
};
