#include "analysis/capacity/spool.h"

#include <string.h>

#include "util/scratch.h"

#define FIELDS (sizeof(job_sample) / sizeof(gint64))

/* A packed sample is a code of four bits for each field, then the fields' low bytes. The code is
 * their number, or SAME_AS_BEFORE. Fields are stored plus one, so that UNKNOWN takes none. */
#define CODE_BYTES ((FIELDS + 1) / 2)
#define SAME_AS_BEFORE 9U
#define MOST_PACKED_BYTES (CODE_BYTES + sizeof(job_sample) + sizeof(guint64))

#define HELD_BLOCKS 64
#define BLOCK_BYTES 65528

typedef struct {
    size_t used;
    guchar bytes[BLOCK_BYTES];
} spool_block;

struct sample_spool {
    spool_block *held;
    size_t current;       /* the held block being filled */
    scratch_file file;    /* the writer's, until it is done */
    spool_block *leaving; /* the writer's: the thread that adds samples has enough to do */
    GThread *writer;
};

sample_spool *spool_new(void)
{
    sample_spool *spool = g_new(sample_spool, 1);
    *spool = (sample_spool){.held = g_new0(spool_block, HELD_BLOCKS),
                            .leaving = g_new0(spool_block, HELD_BLOCKS)};
    return spool;
}

void spool_free(sample_spool *spool)
{
    if (!spool)
        return;
    spool_settle(spool, NULL);
    scratch_clear(&spool->file);
    g_free(spool->held);
    g_free(spool->leaving);
    g_free(spool);
}

/* Whole words are written and read, so there must be room for one past the sample's end. */
static size_t pack(guchar *out, const job_sample *sample)
{
    guint64 fields[FIELDS];
    memcpy(fields, sample, sizeof fields);
    guint64 codes = 0;
    size_t length = CODE_BYTES;
    for (size_t i = 0; i < FIELDS; i++) {
        guint64 value = fields[i] + 1;
        guint64 word = GUINT64_TO_LE(value);
        guint64 size = (guint64)(71 - __builtin_clzll(value | 1)) / 8 - (value == 0);
        gboolean same = i > 0 && fields[i] == fields[i - 1];
        memcpy(out + length, &word, sizeof word);
        codes |= (same ? SAME_AS_BEFORE : size) << 4 * i;
        length += same ? 0 : size;
    }
    codes = GUINT64_TO_LE(codes);
    memcpy(out, &codes, CODE_BYTES);
    return length;
}

static guint64 word_at(const guchar *in)
{
    guint64 word = 0;
    memcpy(&word, in, sizeof word);
    return GUINT64_FROM_LE(word);
}

static size_t unpack(const guchar *in, job_sample *sample)
{
    static const guint64 masks[16] = {0,          0xff,         0xffff,         0xffffff,
                                      0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
                                      G_MAXUINT64};
    guint64 codes = word_at(in);
    guint64 value = 0;
    size_t length = CODE_BYTES;
    for (size_t i = 0; i < FIELDS; i++) {
        guint64 code = codes >> 4 * i & 15;
        guint64 same = -(guint64)(code == SAME_AS_BEFORE);
        value = (value & same) | (word_at(in + length) & masks[code]);
        length += code & ~same;
        guint64 field = value - 1;
        memcpy((char *)sample + i * sizeof field, &field, sizeof field);
    }
    return length;
}

/* Returns a GError, or NULL. */
static gpointer write_leaving(gpointer data)
{
    sample_spool *spool = data;
    GError *error = NULL;
    scratch_append(&spool->file, spool->leaving, HELD_BLOCKS * sizeof(spool_block), &error);
    return error;
}

gboolean spool_settle(sample_spool *spool, GError **error)
{
    GError *failure = spool->writer ? g_thread_join(g_steal_pointer(&spool->writer)) : NULL;
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static gboolean write_held(sample_spool *spool, GError **error)
{
    if (!spool_settle(spool, error))
        return FALSE;
    spool_block *full = spool->held;
    spool->held = spool->leaving;
    spool->leaving = full;
    spool->writer = g_thread_new("spool", write_leaving, spool);
    return TRUE;
}

gboolean spool_add(sample_spool *spool, const job_sample *sample, GError **error)
{
    spool_block *block = &spool->held[spool->current];
    if (block->used + MOST_PACKED_BYTES > BLOCK_BYTES) {
        spool->current = (spool->current + 1) % HELD_BLOCKS;
        if (spool->current == 0 && !write_held(spool, error))
            return FALSE;
        block = &spool->held[spool->current];
        block->used = 0;
    }
    block->used += pack(block->bytes + block->used, sample);
    return TRUE;
}

static void visit_block(const spool_block *block, spool_visitor visit, void *data)
{
    for (size_t at = 0; at < block->used;) {
        job_sample sample;
        at += unpack(block->bytes + at, &sample);
        visit(&sample, data);
    }
}

gboolean spool_visit(const sample_spool *spool, spool_visitor visit, void *data, GError **error)
{
    g_autofree spool_block *block = g_new(spool_block, 1);
    for (gint64 at = 0; at < spool->file.size; at += (gint64)sizeof *block) {
        if (!scratch_read(&spool->file, at, block, sizeof *block, error))
            return FALSE;
        visit_block(block, visit, data);
    }
    for (size_t i = 0; i <= spool->current; i++)
        visit_block(&spool->held[i], visit, data);
    return TRUE;
}
