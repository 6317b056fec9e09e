#include "source/sge/resources.h"

#include "source/sge/category.h"
#include "util/error.h"

/* Ranks: what the configuration names, then consumables, then the rest. */
#define RANK_STEP 1000

struct sge_resources {
    GArray *list; /* sge_resource, by rank */
};

/* Best first. Sites make names such as mem_per_core in order to schedule by them, while
 * mem_free and s_vmem often merely accompany h_vmem. */
static const struct {
    const char *name;
    memory_kind limits;
    request_scope scope;
} usual[] = {
    {"mem_per_core", MEMORY_RESIDENT, SCOPE_CORE}, {"mem_per_job", MEMORY_RESIDENT, SCOPE_JOB},
    {"m_mem_free", MEMORY_RESIDENT, SCOPE_CORE},   {"tmem", MEMORY_RESIDENT, SCOPE_CORE},
    {"mem", MEMORY_RESIDENT, SCOPE_CORE},          {"h_rss", MEMORY_RESIDENT, SCOPE_CORE},
    {"h_vmem", MEMORY_VIRTUAL, SCOPE_CORE},        {"h_data", MEMORY_VIRTUAL, SCOPE_CORE},
    {"mem_free", MEMORY_RESIDENT, SCOPE_CORE},     {"virtual_free", MEMORY_RESIDENT, SCOPE_CORE},
    {"s_vmem", MEMORY_VIRTUAL, SCOPE_CORE},
};

static sge_resource *resource_at(const sge_resources *resources, guint index)
{
    return &g_array_index(resources->list, sge_resource, index);
}

static sge_resource *find(const sge_resources *resources, span name)
{
    for (guint i = 0; i < resources->list->len; i++) {
        sge_resource *resource = resource_at(resources, i);
        if ((resource->name_length == name.length && resource->name[0] == name.text[0] &&
             memcmp(resource->name, name.text, name.length) == 0) ||
            (resource->shortcut && span_equals(name, resource->shortcut)))
            return resource;
    }
    return NULL;
}

static sge_resource *find_or_add(sge_resources *resources, const char *name)
{
    sge_resource *found = find(resources, span_of(name));
    if (found)
        return found;
    guint count = resources->list->len;
    sge_resource fresh = {g_strdup(name), strlen(name), .scope = SCOPE_CORE,
                          .limits = MEMORY_RESIDENT,
                          .rank = 2 * RANK_STEP + (int)MIN(count, RANK_STEP - 1)};
    g_array_append_val(resources->list, fresh);
    return resource_at(resources, count);
}

/* Scratch space and GPU memory have the type MEMORY too. */
static gboolean names_main_memory(const char *name)
{
    return g_regex_match_simple("^(?!.*(gpu|cuda|vram|gmem|disk|scratch|swap|mic_)).*(mem|ram|rss)",
                                name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

enum {
    NAME,
    SHORTCUT,
    TYPE,
    RELOP,
    REQUESTABLE,
    CONSUMABLE,
    DEFAULT,
    COLUMNS
};

static gboolean read_complex(sge_resources *resources, const sge_config *config, char **columns)
{
    static const char *const words[] = {"NO", "YES", "JOB", "HOST", NULL};
    static const request_scope scopes[] = {SCOPE_UNKNOWN, SCOPE_CORE, SCOPE_JOB, SCOPE_NODE};
    int consumable = span_find_word(span_of(columns[CONSUMABLE]), words);
    const char *name = columns[NAME];
    if (consumable < 0)
        return FALSE;
    if (g_ascii_strcasecmp(columns[TYPE], "MEMORY") != 0 ||
        !(find(resources, span_of(name)) || g_hash_table_contains(config->resources, name) ||
          (consumable > 0 && names_main_memory(name))))
        return TRUE;

    sge_resource *resource = find_or_add(resources, name);
    resource->rule = RULE_COMPLEXES;
    resource->unscheduled = consumable == 0;
    if (!resource->shortcut && strcmp(name, columns[SHORTCUT]) != 0)
        resource->shortcut = g_strdup(columns[SHORTCUT]);
    if (consumable > 0) {
        resource->scope = scopes[consumable];
        resource->rank = RANK_STEP + resource->rank % RANK_STEP;
        sge_memory_parse(span_of(columns[DEFAULT]), &resource->default_bytes);
    } else if (g_str_has_suffix(name, "_free")) {
        /* A load value is compared with each host as it stands; a limit is still times slots. */
        resource->scope = SCOPE_NODE;
    }
    return TRUE;
}

static gboolean read_complexes(sge_resources *resources, const sge_config *config, const char *text,
                               const char *origin, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    gboolean any = FALSE;
    for (int i = 0; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        if (*line == '\0' || *line == '#')
            continue;
        g_auto(GStrv) columns = g_regex_split_simple("\\s+", line, G_REGEX_RAW, 0);
        if (g_strv_length(columns) >= COLUMNS && read_complex(resources, config, columns))
            any = TRUE;
        else if (any) /* what comes before the table is a title or a shell prompt */
            return error_set(error,
                             "%s:%d: expected a line of qconf -sc, with NO, YES, JOB or HOST as "
                             "its sixth word",
                             origin, i + 1);
    }
    return any || error_set(error, "%s is not the output of qconf -sc", origin);
}

static void read_config(sge_resources *resources, const sge_config *config)
{
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(config->resources), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const sge_resource_config *entry = g_hash_table_lookup(config->resources, name->data);
        sge_resource *resource = find_or_add(resources, name->data);
        resource->rank %= RANK_STEP;
        if (entry->scope != SCOPE_UNKNOWN) {
            resource->scope = entry->scope;
            resource->rule = RULE_CONFIGURED;
        }
        if (entry->limits != MEMORY_UNKNOWN)
            resource->limits = entry->limits;
        if (entry->default_bytes != UNKNOWN)
            resource->default_bytes = entry->default_bytes;
    }
}

static int by_rank(gconstpointer one, gconstpointer other)
{
    return ((const sge_resource *)one)->rank - ((const sge_resource *)other)->rank;
}

sge_resources *sge_resources_new(const sge_config *config, const char *complexes,
                                 const char *origin, GError **error)
{
    g_autoptr(sge_resources) resources = g_new(sge_resources, 1);
    resources->list = g_array_new(FALSE, FALSE, sizeof(sge_resource));
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        sge_resource *resource = find_or_add(resources, usual[i].name);
        resource->limits = usual[i].limits;
        resource->scope = usual[i].scope;
    }
    if (complexes && !read_complexes(resources, config, complexes, origin, error))
        return NULL;
    read_config(resources, config);
    g_array_sort(resources->list, by_rank);
    return g_steal_pointer(&resources);
}

void sge_resources_free(sge_resources *resources)
{
    if (!resources)
        return;
    for (guint i = 0; i < resources->list->len; i++) {
        g_free(resource_at(resources, i)->name);
        g_free(resource_at(resources, i)->shortcut);
    }
    g_array_unref(resources->list);
    g_free(resources);
}

static sge_request default_request(const sge_resources *resources)
{
    for (guint i = 0; i < resources->list->len; i++) {
        const sge_resource *resource = resource_at(resources, i);
        if (resource->default_bytes > 0)
            return (sge_request){resource, resource->default_bytes, .by_default = TRUE};
    }
    return (sge_request){0};
}

sge_request sge_resources_request(const sge_resources *resources, span category, gboolean whole)
{
    sge_request best = {0};
    sge_requests requests = sge_requests_of(category);
    span name;
    span value;
    gboolean named = FALSE;
    while (sge_requests_next(&requests, &name, &value)) {
        const sge_resource *resource = find(resources, name);
        gint64 bytes = 0;
        named |= resource != NULL;
        if (!resource || (best.resource && resource > best.resource) ||
            !sge_memory_parse(value, &bytes) || bytes == 0)
            continue;
        if (resource != best.resource)
            best = (sge_request){resource};
        *(requests.for_master ? &best.master_bytes : &best.bytes) = bytes;
    }
    return named || !whole ? best : default_request(resources);
}

const sge_resource *sge_resources_usual(const sge_resources *resources)
{
    const sge_resource *first = resource_at(resources, 0);
    return first->rank < 2 * RANK_STEP ? first : NULL;
}

gint64 sge_resource_units(const sge_resource *resource, gint64 slots, gint64 hosts)
{
    if (resource->scope == SCOPE_JOB)
        return 1;
    return MAX(resource->scope == SCOPE_NODE ? hosts : slots, 1);
}

gint64 sge_resources_limit(const sge_resources *resources, const char *name,
                           const sge_record *record, gint64 hosts)
{
    const sge_resource *resource = find(resources, span_of(name));
    gint64 bytes = resource->default_bytes;
    span value;
    if (sge_category_find(record->category, name, &value) && !sge_memory_parse(value, &bytes))
        return 0;
    return size_times(bytes, sge_resource_units(resource, record->slots, hosts));
}

const char *sge_resource_scope_phrase(const sge_resource *resource)
{
    if (resource->scope == SCOPE_JOB)
        return "once for the job";
    return resource->scope == SCOPE_NODE ? "for each host" : "for each slot";
}
