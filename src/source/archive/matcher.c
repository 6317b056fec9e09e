#include "source/archive/matcher.h"

#include "source/archive/digest.h"

/* Sources run roughly in time order. A day that none of this many jobs ended on gives up its
 * table, and keeps two bits a row. */
#define JOBS_BETWEEN_SWEEPS 50000

typedef struct {
    gint64 day;
    gboolean surveyed;
    guint rows;     /* when first seen; the archiver may have added more since */
    guint8 *open;   /* a bit for each row that takes part and is not yet paired */
    guint8 *wanted; /* a bit for each row that takes part and whose place no job took */
    guint open_rows;
    guint wanted_rows;

    GBytes *digest; /* this and the rest exist only while jobs are being paired */
    guint *slots;   /* open rows plus one, hashed by identity; 0 is empty */
    guint slot_mask;
    gboolean used;
} day_state;

struct archive_matcher {
    const archive_store *store;
    fingerprint_filter filter;
    GHashTable *days; /* day_state, by day */
    guint jobs;
};

static gboolean has_bit(const guint8 *bits, guint row)
{
    return bits[row / 8] >> row % 8 & 1;
}

static void flip_bit(guint8 *bits, guint row)
{
    bits[row / 8] ^= (guint8)(1U << row % 8);
}

static void drop_table(day_state *state)
{
    g_clear_pointer(&state->digest, g_bytes_unref);
    g_clear_pointer(&state->slots, g_free);
}

static void free_day(gpointer data)
{
    day_state *state = data;
    drop_table(state);
    g_free(state->open);
    g_free(state->wanted);
    g_free(state);
}

archive_matcher *matcher_new(const archive_store *store, const job_query *query)
{
    archive_matcher *matcher = g_new(archive_matcher, 1);
    *matcher =
        (archive_matcher){store, fingerprint_filter_for(query),
                          g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_day)};
    for (guint i = 0; i < store->days->len; i++) {
        day_state *state = g_new0(day_state, 1);
        state->day = g_array_index(store->days, gint64, i);
        g_hash_table_insert(matcher->days, &state->day, state);
    }
    return matcher;
}

void matcher_free(archive_matcher *matcher)
{
    if (matcher)
        g_hash_table_unref(matcher->days);
    g_free(matcher);
}

static guint count_rows(GBytes *digest)
{
    return (guint)(g_bytes_get_size(digest) / sizeof(fingerprint));
}

static void survey(const archive_matcher *matcher, day_state *state)
{
    const fingerprint *rows = g_bytes_get_data(state->digest, NULL);
    state->surveyed = TRUE;
    state->rows = count_rows(state->digest);
    state->open = g_malloc0(state->rows / 8 + 1);
    state->wanted = g_malloc0(state->rows / 8 + 1);
    for (guint row = 0; row < state->rows; row++) {
        if (!fingerprint_may_match(&matcher->filter, state->day, &rows[row]))
            continue;
        flip_bit(state->open, row);
        flip_bit(state->wanted, row);
        state->wanted_rows = ++state->open_rows;
    }
}

static gboolean load_digest(const archive_matcher *matcher, day_state *state, GError **error)
{
    state->digest = digest_load(matcher->store, state->day, error);
    if (state->digest && !state->surveyed)
        survey(matcher, state);
    return state->digest != NULL;
}

static void build_table(day_state *state)
{
    const fingerprint *rows = g_bytes_get_data(state->digest, NULL);
    state->slot_mask = (2U << g_bit_storage(state->open_rows)) - 1;
    state->slots = g_new0(guint, state->slot_mask + 1);
    for (guint row = 0, count = MIN(state->rows, count_rows(state->digest)); row < count; row++) {
        if (!has_bit(state->open, row))
            continue;
        guint slot = (guint)rows[row].identity & state->slot_mask;
        while (state->slots[slot])
            slot = (slot + 1) & state->slot_mask;
        state->slots[slot] = row + 1;
    }
}

/* Returns the row plus one, or 0. Of several that are the same run, as identical lines of an
 * accounting file are, it prefers one with the same content. */
static guint find_open_row(const day_state *state, const job_record *job)
{
    const fingerprint *rows = g_bytes_get_data(state->digest, NULL);
    guint64 identity = fingerprint_identity(job);
    guint found = 0;
    for (guint slot = (guint)identity & state->slot_mask; state->slots[slot];
         slot = (slot + 1) & state->slot_mask) {
        guint row = state->slots[slot] - 1;
        if (!has_bit(state->open, row) || rows[row].identity != identity)
            continue;
        if (!found)
            found = row + 1;
        else if (rows[row].content != rows[found - 1].content &&
                 rows[row].content == fingerprint_content(job))
            return row + 1;
    }
    return found;
}

static void sweep_day(gpointer key, gpointer value, gpointer unused)
{
    (void)key;
    (void)unused;
    day_state *state = value;
    if (!state->used)
        drop_table(state);
    state->used = FALSE;
}

static archive_match claim_row(day_state *state, guint row, const job_record *job)
{
    const fingerprint *archived = (const fingerprint *)g_bytes_get_data(state->digest, NULL) + row;
    archive_match match = {MATCH_ARCHIVED, row, archived->content};
    if (!fingerprint_knows_more(archived, job)) {
        match.kind = MATCH_LIVE;
        flip_bit(state->wanted, row);
        state->wanted_rows--;
    }
    flip_bit(state->open, row);
    state->open_rows--;
    return match;
}

gboolean matcher_pair(archive_matcher *matcher, const job_record *job, archive_match *match,
                      GError **error)
{
    if (++matcher->jobs % JOBS_BETWEEN_SWEEPS == 0)
        g_hash_table_foreach(matcher->days, sweep_day, NULL);
    *match = (archive_match){MATCH_NONE};
    gint64 day = job->end / DAY_S;
    day_state *state = g_hash_table_lookup(matcher->days, &day);
    if (!state || (state->surveyed && state->open_rows == 0))
        return TRUE;
    if (!state->digest) {
        if (!load_digest(matcher, state, error))
            return FALSE;
        build_table(state);
    }
    state->used = TRUE;
    guint found = find_open_row(state, job);
    if (found)
        *match = claim_row(state, found - 1, job);
    if (state->open_rows == 0)
        drop_table(state);
    return TRUE;
}

typedef struct {
    const day_state *state;
    guint row;
    job_sink sink;
    void *data;
} rest_reader;

static gboolean pass_wanted(job_record *job, void *data, GError **error)
{
    rest_reader *reader = data;
    guint row = reader->row++;
    return row >= reader->state->rows || !has_bit(reader->state->wanted, row) ||
           reader->sink(job, reader->data, error);
}

gboolean matcher_read_rest(archive_matcher *matcher, gint64 day, job_sink sink, void *data,
                           GError **error)
{
    day_state *state = g_hash_table_lookup(matcher->days, &day);
    if (!state->surveyed && !load_digest(matcher, state, error))
        return FALSE;
    drop_table(state);
    rest_reader reader = {state, 0, sink, data};
    return state->wanted_rows == 0 ||
           store_read_day(matcher->store, day, pass_wanted, &reader, error);
}
