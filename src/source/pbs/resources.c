#include "source/pbs/resources.h"

#include "util/size.h"

/* What the three grammars call things. All are parts of ":"-separated settings. */
typedef struct {
    scheduler_kind dialect;
    char joint; /* between parts */
    const char *cores;
    const char *gpus;
    const char *memory;
} grammar;

static const grammar nodes_grammar = {SCHEDULER_TORQUE, '+', "ppn", "gpus", "mem"};
static const grammar tasks_grammar = {SCHEDULER_TORQUE, ' ', "lprocs", "gpus", "memory"};

static grammar select_grammar(const char *resource)
{
    return (grammar){SCHEDULER_PBS, '+', "ncpus", "ngpus", resource};
}

gboolean pbs_size_parse(span text, scheduler_kind dialect, gint64 *bytes)
{
    gboolean words = text.length > 0 && g_ascii_tolower(text.text[text.length - 1]) == 'w';
    if (!size_parse((span){text.text, text.length - (words ? 1 : 0)}, 1, bytes))
        return FALSE;
    if (words)
        *bytes = size_times(*bytes, dialect == SCHEDULER_TORQUE ? 4 : 8);
    return TRUE;
}

static gboolean next_part(span *rest, const grammar *rules, span *part)
{
    while (span_next(rest, rules->joint, part))
        if (part->length > 0 && !span_equals(*part, "-L"))
            return TRUE;
    return FALSE;
}

static gboolean is_setting(span setting, const char *name, span *value)
{
    size_t length = strlen(name);
    if (setting.length <= length || setting.text[length] != '=' ||
        !span_equals_any_case((span){setting.text, length}, name))
        return FALSE;
    *value = span_after(setting, length + 1);
    return TRUE;
}

/* Gives the number of chunks in a part, and the other figures for one of them. */
static gboolean parse_part(span part, const grammar *rules, pbs_layout *each)
{
    *each = (pbs_layout){.chunks = 1};
    span setting;
    span value;
    for (gboolean first = TRUE; span_next(&part, ':', &setting); first = FALSE) {
        gboolean ok = TRUE;
        guint64 count = 0;
        if (first &&
            (span_to_unsigned(value = setting, &count) || is_setting(setting, "tasks", &value)))
            ok = span_to_integer(value, COUNT_LIMIT, &each->chunks);
        else if (is_setting(setting, rules->cores, &value))
            ok = span_to_integer(value, COUNT_LIMIT, &each->cores) || span_equals(value, "all");
        else if (is_setting(setting, rules->gpus, &value))
            ok = span_to_integer(value, COUNT_LIMIT, &each->gpus);
        else if (is_setting(setting, rules->memory, &value))
            ok = pbs_size_parse(value, rules->dialect, &each->bytes);
        if (!ok)
            return FALSE;
    }
    return TRUE;
}

static gboolean parse_parts(span text, const grammar *rules, pbs_layout *layout)
{
    *layout = (pbs_layout){0};
    gint64 plain_chunks = 0;
    span part;
    while (next_part(&text, rules, &part)) {
        pbs_layout each;
        if (!parse_part(part, rules, &each))
            return FALSE;
        layout->chunks += each.chunks;
        layout->cores += each.chunks * each.cores;
        layout->gpus += each.chunks * each.gpus;
        layout->bytes = MIN(layout->bytes + size_times(each.bytes, each.chunks), SIZE_LIMIT_BYTES);
        layout->largest_bytes = MAX(layout->largest_bytes, each.bytes);
        plain_chunks += each.cores == 0 ? each.chunks : 0;
        if (MAX(MAX(layout->chunks, layout->cores + plain_chunks), layout->gpus) > COUNT_LIMIT)
            return FALSE;
    }
    /* Beside parts that name their cores, the others have one each. */
    if (layout->cores > 0)
        layout->cores += plain_chunks;
    return TRUE;
}

gboolean pbs_select_parse(span text, const char *resource, pbs_layout *layout)
{
    grammar rules = select_grammar(resource);
    return parse_parts(text, &rules, layout);
}

gboolean pbs_nodes_parse(span text, pbs_layout *layout)
{
    /* Properties of all nodes follow a "#", as in 2:ppn=4#excl. */
    span parts = text;
    span_next(&text, '#', &parts);
    return parse_parts(parts, &nodes_grammar, layout);
}

gboolean pbs_tasks_parse(span text, pbs_layout *layout)
{
    return parse_parts(text, &tasks_grammar, layout);
}

static void append_without_size(GString *name, span part, const grammar *rules)
{
    span setting;
    span value;
    gsize start = name->len;
    while (span_next(&part, ':', &setting)) {
        if (is_setting(setting, rules->memory, &value))
            continue;
        g_string_append_len(name, setting.text, (gssize)setting.length);
        g_string_append_c(name, ':');
    }
    if (name->len == start)
        g_string_append(name, "1:");
    g_string_append(name, rules->memory);
}

static void append_parts(GString *name, span text, const grammar *rules, gint64 largest_bytes)
{
    span part;
    for (gboolean first = TRUE; next_part(&text, rules, &part); first = FALSE) {
        if (!first)
            g_string_append_c(name, '+');
        pbs_layout each;
        if (parse_part(part, rules, &each) && each.bytes == largest_bytes)
            append_without_size(name, part, rules);
        else
            g_string_append_len(name, part.text, (gssize)part.length);
    }
}

void pbs_select_append_name(GString *name, span text, const char *resource, gint64 largest_bytes)
{
    grammar rules = select_grammar(resource);
    append_parts(g_string_append(name, "select="), text, &rules, largest_bytes);
}

void pbs_tasks_append_name(GString *name, span text, gint64 largest_bytes)
{
    append_parts(name, text, &tasks_grammar, largest_bytes);
}

/* 0, 0-3, 0-3,6 or 0*13. What cannot be read counts nothing: the list is only a fallback. */
static gint64 count_slots(span slots)
{
    gint64 total = 0;
    span range;
    while (span_next(&slots, ',', &range)) {
        size_t digits = 0;
        while (digits < range.length && g_ascii_isdigit(range.text[digits]))
            digits++;
        gint64 first = 0;
        gint64 second = 0;
        if (digits == range.length)
            total++;
        else if (span_to_integer((span){range.text, digits}, COUNT_LIMIT, &first) &&
                 span_to_integer(span_after(range, digits + 1), COUNT_LIMIT, &second))
            total += range.text[digits] == '*' ? second : MAX(second - first + 1, 0);
    }
    return total;
}

static int compare_hosts(const void *left, const void *right)
{
    const span *one = left;
    const span *other = right;
    if (one->length != other->length)
        return one->length < other->length ? -1 : 1;
    return memcmp(one->text, other->text, one->length);
}

static gint64 count_distinct(GArray *names)
{
    g_array_sort(names, compare_hosts);
    const span *name = (const span *)(void *)names->data;
    gint64 count = 1;
    for (guint i = 1; i < names->len; i++)
        count += compare_hosts(&name[i - 1], &name[i]) != 0;
    return count;
}

void pbs_hosts_count(span exec_host, gint64 *hosts, gint64 *cores)
{
    g_autoptr(GArray) names = NULL; /* left unmade for the usual job, on one host */
    span previous = {NULL, 0};
    span entry;
    span host = {NULL, 0};
    *cores = 0;
    while (span_next(&exec_host, '+', &entry)) {
        span_next(&entry, '/', &host);
        if (span_contains(entry, "/")) {
            *hosts = *cores = 0;
            return;
        }
        *cores = MIN(*cores + count_slots(entry), COUNT_LIMIT);
        if (previous.text && compare_hosts(&previous, &host) != 0) {
            if (!names)
                names = g_array_append_val(g_array_new(FALSE, FALSE, sizeof host), previous);
            g_array_append_val(names, host);
        }
        previous = host;
    }
    *hosts = names ? count_distinct(names) : previous.length > 0;
}
