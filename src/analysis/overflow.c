#include "analysis/overflow.h"

#include <string.h>

#include "util/scratch.h"
#include "util/short_word.h"

#define BINS 256
#define BLOCK_BYTES 15000

/* A packed job is the words of its struct, each plus one so that UNKNOWN is 0: first a byte for
 * each with its length, then that many of its low bytes. Its strings follow. */
#define WORDS (sizeof(job_record) / sizeof(guint64))
#define MOST_NUMBER_BYTES (WORDS + sizeof(job_record))

typedef struct {
    gint64 offset;
    size_t length;
} written_block;

typedef struct {
    GArray *written; /* written_block */
    GString *held;
} job_bin;

typedef struct {
    scratch_file file;
    job_bin bins[BINS];
} bin_set;

struct job_overflow {
    bin_set *filling; /* NULL while empty */
    guint depth;      /* how often the jobs now arriving have been set aside */
};

static bin_set *bin_set_new(void)
{
    bin_set *set = g_new0(bin_set, 1);
    for (size_t i = 0; i < BINS; i++)
        set->bins[i] =
            (job_bin){g_array_new(FALSE, FALSE, sizeof(written_block)), g_string_new(NULL)};
    return set;
}

static void bin_set_free(bin_set *set)
{
    for (size_t i = 0; i < BINS; i++) {
        g_array_unref(set->bins[i].written);
        g_string_free(set->bins[i].held, TRUE);
    }
    scratch_clear(&set->file);
    g_free(set);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(bin_set, bin_set_free)

job_overflow *overflow_new(void)
{
    return g_new0(job_overflow, 1);
}

gboolean overflow_is_empty(const job_overflow *overflow)
{
    return !overflow->filling;
}

void overflow_free(job_overflow *overflow)
{
    if (overflow && overflow->filling)
        bin_set_free(overflow->filling);
    g_free(overflow);
}

static char *pack_numbers(char *out, const job_record *job)
{
    char *next = out + WORDS;
    for (size_t i = 0; i < WORDS; i++) {
        guint64 value = 0;
        memcpy(&value, (const char *)job + i * sizeof value, sizeof value);
        size_t length = short_word_put(next, value + 1);
        out[i] = (char)length;
        next += length;
    }
    return next;
}

/* Whole words are read. The strings that follow are longer than one. */
static const char *unpack_numbers(const char *in, job_record *job)
{
    const char *next = in + WORDS;
    for (size_t i = 0; i < WORDS; i++) {
        guint64 value = short_word_get(next, (size_t)in[i]) - 1;
        memcpy((char *)job + i * sizeof value, &value, sizeof value);
        next += in[i];
    }
    return next;
}

static void pack(GString *block, const job_record *job)
{
    job_record numbers = *job;
    const char **strings[] = JOB_STRINGS(&numbers);
    const char *texts[G_N_ELEMENTS(strings)];
    size_t start = block->len;
    size_t most = MOST_NUMBER_BYTES;
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        texts[i] = g_steal_pointer(strings[i]);
        most += strlen(texts[i]) + 1;
    }
    numbers.detail = NULL;
    char *next = pack_numbers(g_string_set_size(block, start + most)->str + start, &numbers);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        next = stpcpy(next, texts[i]) + 1;
    g_string_truncate(block, (size_t)(next - block->str));
}

gboolean overflow_add(job_overflow *overflow, guint64 key, const job_record *job, GError **error)
{
    if (!overflow->filling)
        overflow->filling = bin_set_new();
    bin_set *set = overflow->filling;
    /* Each depth goes by other bits of the key, so that a bin that was too full is split. */
    job_bin *bin = &set->bins[((key ^ key >> 32) >> overflow->depth % 4 * 8) % BINS];
    pack(bin->held, job);
    if (bin->held->len < BLOCK_BYTES)
        return TRUE;
    written_block block = {set->file.size, bin->held->len};
    g_array_append_val(bin->written, block);
    gboolean ok = scratch_append(&set->file, bin->held->str, block.length, error);
    g_string_truncate(bin->held, 0);
    return ok;
}

static gboolean replay_block(const GString *block, job_sink sink, void *data, GError **error)
{
    job_record job;
    const char **strings[] = JOB_STRINGS(&job);
    for (const char *next = block->str; next < block->str + block->len;) {
        next = unpack_numbers(next, &job);
        for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
            *strings[i] = next;
            next += strlen(next) + 1;
        }
        if (!sink(&job, data, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean replay_bin(const scratch_file *file, const job_bin *bin, job_sink sink, void *data,
                           GError **error)
{
    g_autoptr(GString) block = g_string_new(NULL);
    for (guint i = 0; i < bin->written->len; i++) {
        const written_block *place = &g_array_index(bin->written, written_block, i);
        g_string_set_size(block, place->length);
        if (!scratch_read(file, place->offset, block->str, block->len, error) ||
            !replay_block(block, sink, data, error))
            return FALSE;
    }
    return replay_block(bin->held, sink, data, error);
}

gboolean overflow_drain(job_overflow *overflow, job_sink add, overflow_flush flush, void *data,
                        GError **error)
{
    g_autoptr(bin_set) waiting = g_steal_pointer(&overflow->filling);
    gboolean ok = flush(data, error);
    overflow->depth++;
    for (size_t i = 0; ok && waiting && i < BINS; i++)
        ok = replay_bin(&waiting->file, &waiting->bins[i], add, data, error) &&
             overflow_drain(overflow, add, flush, data, error);
    overflow->depth--;
    return ok;
}
