#include "analysis/naming.h"

#include "analysis/catch_all.h"
#include "analysis/name_fold.h"

#define MEMOS 4096
#define MARKS 8192

/* A job name, padded with zeros, in which each digit may have been replaced by 0. Only a site's own
 * patterns can tell one digit from another, so otherwise all names of a shape come to the same
 * workload, unless that keeps their digits. */
typedef struct {
    char text[64];
} name_shape;

/* What a name came to. Like jobs come in batches. */
typedef struct {
    name_shape shape; /* empty while unused */
    workload_kind kind;
    char workload[60];
} name_memo;

struct workload_namer {
    GPtrArray *patterns;   /* GRegex */
    GPtrArray *catch_alls; /* GRegex */
    GString *workload;
    guint8 marks[MARKS]; /* of the shapes seen lately */
    name_memo memos[MEMOS];
};

static GPtrArray *compile_all(char **patterns)
{
    GPtrArray *regexes = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    for (; patterns && *patterns; patterns++)
        g_ptr_array_add(regexes, advice_config_compile(*patterns, NULL));
    return regexes;
}

workload_namer *workload_namer_new(const site_config *config)
{
    workload_namer *namer = g_new0(workload_namer, 1);
    namer->patterns = compile_all(config->advice.workload_patterns);
    namer->catch_alls = compile_all(config->advice.catch_all_names);
    namer->workload = g_string_new(NULL);
    return namer;
}

static gboolean name_by_site_pattern(workload_namer *namer, const char *name)
{
    for (guint i = 0; i < namer->patterns->len; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(namer->patterns->pdata[i], name, 0, &match))
            continue;
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, g_match_info_get_match_count(match) > 1, &start, &end);
        if (start >= 0 && end > start) {
            g_string_append_len(namer->workload, name + start, end - start);
            return TRUE;
        }
    }
    return FALSE;
}

/* Every job is tested for several prefixes, which nearly always fail at the first byte. */
static inline gboolean has_prefix(const char *text, const char *prefix)
{
    return text[0] == prefix[0] && g_str_has_prefix(text, prefix);
}

static size_t identifier_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

/* The Slurm executor names every job of a run alike, and comments it rule_NAME_wildcards_...
 * Generic cluster submission names it snakejob.NAME.NUMBER.sh. Empty if it is neither. */
static span snakemake_rule(const job_record *job)
{
    if (has_prefix(job->comment, "rule_")) {
        const char *rule = job->comment + strlen("rule_");
        const char *wildcards = strstr(rule, "_wildcards_");
        size_t length = wildcards ? (size_t)(wildcards - rule) : strlen(rule);
        if (identifier_length(rule) >= length)
            return (span){rule, length};
    }
    if (has_prefix(job->name, "snakejob.")) {
        const char *rule = job->name + strlen("snakejob.");
        return (span){rule, identifier_length(rule)};
    }
    return (span){"", 0};
}

/* Nextflow writes nf-PROCESS_(tag), with "_" for the colons in the process's full name. */
static gboolean name_by_nextflow_process(GString *workload, const char *name)
{
    if (!has_prefix(name, NEXTFLOW_PREFIX) || has_prefix(name, "nf-core"))
        return FALSE;
    size_t length = strlen(NEXTFLOW_PREFIX);
    do
        length += identifier_length(name + length);
    while (name[length] == ':' && ++length);
    if (length == strlen(NEXTFLOW_PREFIX))
        return FALSE;
    if (name[length] == '\0')
        name_fold(workload, span_of(name)); /* PBS drops the brackets around the tag */
    else if (name[length] == '(' || has_prefix(name + length, " ("))
        g_string_append_len(workload, name, (gssize)length - (name[length - 1] == '_'));
    return workload->len > 0;
}

static void name_by_folding(GString *workload, const char *name)
{
    name_fold(workload, span_of(name));
    if (!g_ascii_isalpha(workload->str[0]) && strspn(workload->str, "#-_. ") == workload->len)
        g_string_assign(workload, UNNAMED_WORKLOAD);
}

static gboolean is_catch_all(const workload_namer *namer, const char *workload)
{
    for (guint i = 0; i < namer->catch_alls->len; i++)
        if (g_regex_match(namer->catch_alls->pdata[i], workload, 0, NULL))
            return TRUE;
    return catch_all_matches(workload);
}

static workload_kind name_job(workload_namer *namer, const job_record *job)
{
    if (!name_by_site_pattern(namer, job->name)) {
        span rule = snakemake_rule(job);
        if (rule.length > 0) {
            g_string_append_len(namer->workload, rule.text, (gssize)rule.length);
            return WORKLOAD_SNAKEMAKE;
        }
        if (name_by_nextflow_process(namer->workload, job->name))
            return WORKLOAD_NEXTFLOW;
        name_by_folding(namer->workload, job->name);
    }
    return is_catch_all(namer, namer->workload->str) ? WORKLOAD_CATCH_ALL : WORKLOAD_PLAIN;
}

/* A hash of a name's start, middle and end, which is the same for all names of a shape. */
static guint64 rough_key(span name, gboolean keep_digits)
{
    const guint64 ones = G_MAXUINT64 / 0xff;
    size_t width = MIN(name.length, sizeof(guint64));
    guint64 sum = name.length;
#pragma GCC unroll 3
    for (size_t part = 0; part < 3; part++) {
        guint64 word = key_word(name.text + (name.length - width) * part / 2, width);
        /* Letters have the bit 0x40, and digits differ only in their low four. */
        guint64 kept = ones * 0xf0 | (word >> 6 & ones) * 0x0f;
        sum = sum * 33 + (keep_digits ? word : word & kept);
    }
    return key_with_number(0, sum);
}

/* Returns the name's place, or NULL if it is empty, too long, or like none that was seen lately.
 * Names that never recur then cost little, and push out no others. */
static name_memo *memo_for(workload_namer *namer, span name, gboolean keep_digits)
{
    if (name.length == 0 || name.length > sizeof(name_shape))
        return NULL;
    guint64 key = rough_key(name, keep_digits);
    guint8 *mark = &namer->marks[key % MARKS];
    gboolean seen = *mark == key >> 56;
    *mark = (guint8)(key >> 56);
    return seen ? &namer->memos[key % MEMOS] : NULL;
}

static void take_shape(span name, gboolean keep_digits, name_shape *shape)
{
    *shape = (name_shape){0};
    memcpy(shape->text, name.text, name.length);
    if (keep_digits)
        return;
    for (size_t i = 0; i < sizeof shape->text; i++)
        shape->text[i] = (char)((guchar)(shape->text[i] - '0') <= 9 ? '0' : shape->text[i]);
}

static workload_kind recall_or_name(workload_namer *namer, job_record *job)
{
    gboolean keep_digits = namer->patterns->len > 0;
    span name = span_of(job->name);
    name_memo *memo = has_prefix(job->comment, "rule_") ? NULL : memo_for(namer, name, keep_digits);
    name_shape shape;
    if (memo) {
        take_shape(name, keep_digits, &shape);
        if (memcmp(memo->shape.text, shape.text, sizeof shape.text) == 0) {
            job->workload = memo->workload;
            return memo->kind;
        }
    }
    GString *workload = g_string_truncate(namer->workload, 0);
    workload_kind kind = name_job(namer, job);
    job->workload = workload->str;
    if (memo && workload->len < sizeof memo->workload &&
        (keep_digits || !strpbrk(workload->str, G_CSET_DIGITS))) {
        memo->shape = shape;
        memo->kind = kind;
        memcpy(memo->workload, workload->str, workload->len + 1);
    }
    return kind;
}

workload_kind workload_namer_apply(workload_namer *namer, job_record *job)
{
    workload_kind kind = recall_or_name(namer, job);
    if (kind != WORKLOAD_CATCH_ALL || job->array_id <= 0)
        return kind;
    /* The tasks of one array are alike, whatever it is called. */
    if (job->workload != namer->workload->str)
        g_string_assign(namer->workload, job->workload);
    g_string_append_printf(namer->workload, "[%" G_GINT64_FORMAT "]", job->array_id);
    job->workload = namer->workload->str;
    return WORKLOAD_PLAIN;
}

void workload_namer_free(workload_namer *namer)
{
    if (!namer)
        return;
    g_ptr_array_unref(namer->patterns);
    g_ptr_array_unref(namer->catch_alls);
    g_string_free(namer->workload, TRUE);
    g_free(namer);
}
