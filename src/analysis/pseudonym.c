#include "analysis/pseudonym.h"

#include "util/label.h"

/* 20^14 is 2^60. With no digit and no hexadecimal letter, no part looks like a sample id when the
 * export is read back and its names are folded. */
#define LETTERS 14
#define FIRST_LETTER 'g'
#define ALPHABET 20

/* A spreadsheet keeps 15 digits. */
#define SMALLEST_NUMBER ((guint64)100000000000000)

#define MOST_REMEMBERED 65536

typedef enum {
    FIELD_USER,
    FIELD_ACCOUNT,
    FIELD_QOS,
    FIELD_WORKLOAD,
    FIELDS,
} named_field;

struct pseudonymiser {
    GHmac *keyed;
    GHashTable *remembered[FIELDS];
    label name;
    label job_id;
};

pseudonymiser *pseudonymiser_new(span key)
{
    pseudonymiser *names = g_new0(pseudonymiser, 1);
    names->keyed = g_hmac_new(G_CHECKSUM_SHA256, (const guchar *)key.text, key.length);
    for (int i = 0; i < FIELDS; i++)
        names->remembered[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return names;
}

void pseudonymiser_free(pseudonymiser *names)
{
    if (!names)
        return;
    g_hmac_unref(names->keyed);
    for (int i = 0; i < FIELDS; i++)
        g_hash_table_unref(names->remembered[i]);
    g_free(names);
}

/* The first 64 bits of the HMAC of kind, a NUL and text. */
static guint64 digest(const pseudonymiser *names, const char *kind, span text)
{
    g_autoptr(GHmac) hmac = g_hmac_copy(names->keyed);
    g_hmac_update(hmac, (const guchar *)kind, (gssize)strlen(kind) + 1);
    g_hmac_update(hmac, (const guchar *)text.text, (gssize)text.length);
    guint64 words[4];
    gsize size = sizeof words;
    g_hmac_get_digest(hmac, (guint8 *)words, &size);
    return GUINT64_FROM_BE(words[0]);
}

static const char *stand_in(pseudonymiser *names, named_field field, const char *text)
{
    static const char *const kinds[] = {"user", "account", "qos", "job"};
    GHashTable *remembered = names->remembered[field];
    char *name = *text ? g_hash_table_lookup(remembered, text) : NULL;
    if (name || !*text)
        return name ? name : "";

    char letters[LETTERS + 1] = "";
    guint64 number = digest(names, kinds[field], span_of(text));
    for (int i = 0; i < LETTERS; i++, number /= ALPHABET)
        letters[i] = (char)(FIRST_LETTER + number % ALPHABET);
    name = g_strconcat(kinds[field], "_", letters, field == FIELD_WORKLOAD ? "_#" : "", NULL);
    if (g_hash_table_size(remembered) >= MOST_REMEMBERED)
        g_hash_table_remove_all(remembered);
    g_hash_table_insert(remembered, g_strdup(text), name);
    return name;
}

void pseudonymise_groups(pseudonymiser *names, job_record *job)
{
    job->user = stand_in(names, FIELD_USER, job->user);
    job->account = stand_in(names, FIELD_ACCOUNT, job->account);
    job->qos = stand_in(names, FIELD_QOS, job->qos);
    job->workload = stand_in(names, FIELD_WORKLOAD, job->workload);
}

static gint64 stand_in_number(const pseudonymiser *names, const char *kind, span text)
{
    return (gint64)(SMALLEST_NUMBER + digest(names, kind, text) % (9 * SMALLEST_NUMBER));
}

static gint64 stand_in_id(const pseudonymiser *names, gint64 id)
{
    if (id == UNKNOWN)
        return UNKNOWN;
    return stand_in_number(names, "id", span_of(label_printf("%" G_GINT64_FORMAT, id).text));
}

/* The length of an id without its task number, as in 1038_3, 1086+1, 583210.2 and 123[4]. */
static size_t id_stem_length(const char *id)
{
    size_t stem = strspn(id, G_CSET_DIGITS);
    const char *rest = id + stem;
    gboolean is_task = stem > 0 && strlen(rest) <= 12 && !rest[strspn(rest, G_CSET_DIGITS "_+.[]")];
    return is_task ? stem : strlen(id);
}

void pseudonymise_job(pseudonymiser *names, job_record *job)
{
    pseudonymise_groups(names, job);
    names->name = label_printf("%.*s%" G_GINT64_FORMAT, (int)strcspn(job->workload, "#"),
                               job->workload, stand_in_number(names, "name", span_of(job->name)));
    job->name = names->name.text;
    if (*job->job_id) {
        span stem = {job->job_id, id_stem_length(job->job_id)};
        names->job_id = label_printf("%" G_GINT64_FORMAT "%s", stand_in_number(names, "id", stem),
                                     job->job_id + stem.length);
        job->job_id = names->job_id.text;
    }
    job->array_id = stand_in_id(names, job->array_id);
    job->raw_id = stand_in_id(names, job->raw_id);
    job->comment = "";
    /* A PBS select statement may name hosts and private resources. */
    if (strchr(job->request.name, '='))
        job->request.name = "";
}
