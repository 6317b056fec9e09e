#include "analysis/overflow.h"

#include <string.h>

#include "util/scratch.h"

#define BLOCK_BYTES 15000

/* A packed job is the words of its struct, each plus one so that UNKNOWN is 0: first a byte for
 * each with its length, then that many of its low bytes. Its strings follow. */
#define WORDS (sizeof(job_record) / sizeof(guint64))
#define MOST_NUMBER_BYTES (WORDS + sizeof(job_record))

typedef struct {
    gint64 offset;
    size_t length;
} written_block;

struct job_overflow {
    scratch_file file;
    struct {
        GArray *written; /* written_block */
        GString *held;
    } bins[OVERFLOW_BINS];
};

job_overflow *overflow_new(void)
{
    job_overflow *overflow = g_new0(job_overflow, 1);
    for (size_t i = 0; i < OVERFLOW_BINS; i++) {
        overflow->bins[i].written = g_array_new(FALSE, FALSE, sizeof(written_block));
        overflow->bins[i].held = g_string_new(NULL);
    }
    return overflow;
}

void overflow_free(job_overflow *overflow)
{
    if (!overflow)
        return;
    for (size_t i = 0; i < OVERFLOW_BINS; i++) {
        g_array_unref(overflow->bins[i].written);
        g_string_free(overflow->bins[i].held, TRUE);
    }
    scratch_clear(&overflow->file);
    g_free(overflow);
}

static char *pack_numbers(char *out, const job_record *job)
{
    char *next = out + WORDS;
    for (size_t i = 0; i < WORDS; i++) {
        guint64 value = 0;
        memcpy(&value, (const char *)job + i * sizeof value, sizeof value);
        value++;
        guint64 word = GUINT64_TO_LE(value);
        int length = (71 - __builtin_clzll(value | 1)) / 8 - (value == 0);
        memcpy(next, &word, sizeof word);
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
        guint64 word = 0;
        memcpy(&word, next, sizeof word);
        guint64 above = G_MAXUINT64 << 4 * in[i] << 4 * in[i];
        guint64 value = (GUINT64_FROM_LE(word) & ~above) - 1;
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

gboolean overflow_add(job_overflow *overflow, guint8 bin, const job_record *job, GError **error)
{
    GString *held = overflow->bins[bin].held;
    pack(held, job);
    if (held->len < BLOCK_BYTES)
        return TRUE;
    written_block block = {overflow->file.size, held->len};
    g_array_append_val(overflow->bins[bin].written, block);
    gboolean ok = scratch_append(&overflow->file, held->str, held->len, error);
    g_string_truncate(held, 0);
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

gboolean overflow_replay(const job_overflow *overflow, guint8 bin, job_sink sink, void *data,
                         GError **error)
{
    const GArray *written = overflow->bins[bin].written;
    g_autoptr(GString) block = g_string_new(NULL);
    for (guint i = 0; i < written->len; i++) {
        const written_block *place = &g_array_index(written, written_block, i);
        g_string_set_size(block, place->length);
        if (!scratch_read(&overflow->file, place->offset, block->str, block->len, error) ||
            !replay_block(block, sink, data, error))
            return FALSE;
    }
    return replay_block(overflow->bins[bin].held, sink, data, error);
}
