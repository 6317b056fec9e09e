#include "analysis/capacity/spool.h"

#include <string.h>

#include "util/errand.h"
#include "util/scratch.h"
#include "util/short_word.h"

/* A packed sample is the lengths of its words, in four bits each, and then the words. They are
 * chosen to be short: most are small, or say only how a figure differs from a related one. */
enum {
    WORKLOAD,
    GROUP,
    END_CHANGE, /* since the sample before it in the block */
    WAIT,
    ELAPSED,
    CORES,
    NODES_AND_PEAK_WORDS,
    REQUEST, /* turned, so that whole MiB come first */
    PEAK,
    NEED_CHANGE,
    NODE_PEAK_CHANGE,
    WORDS,
};
#define LENGTH_BYTES ((WORDS + 1) / 2)
#define MOST_PACKED_BYTES (LENGTH_BYTES + (WORDS + 1) * sizeof(guint64))

#define MIB_BITS 20
#define KIND_BITS 2
#define QUALITY_BITS 3

#define HELD_BLOCKS 64
#define BLOCK_BYTES 65528

typedef struct {
    size_t used;
    guchar bytes[BLOCK_BYTES];
} spool_block;

struct sample_spool {
    spool_block *held;
    size_t current;       /* the held block being filled */
    gint64 last_end;      /* in that block */
    scratch_file file;    /* the writer's, until it is done */
    spool_block *leaving; /* the writer's: the thread that adds samples has enough to do */
    errand writer;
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

static guint64 turn_right(guint64 word, unsigned bits)
{
    return word >> bits | word << (64 - bits);
}

static size_t pack(guchar *out, const job_sample *sample, gint64 last_end)
{
    const guint64 words[WORDS] = {
        [WORKLOAD] = (guint64)(sample->workload + 1),
        [GROUP] = (guint64)sample->group,
        [END_CHANGE] = (guint64)(sample->end ^ last_end),
        [WAIT] = (guint64)(sample->wait_s + 1),
        [ELAPSED] = (guint64)sample->elapsed_s,
        [CORES] = (guint64)sample->cores,
        [NODES_AND_PEAK_WORDS] = ((guint64)sample->nodes << QUALITY_BITS | sample->quality)
                                     << KIND_BITS |
                                 sample->peak_kind,
        [REQUEST] = turn_right((guint64)MAX(sample->requested_bytes, 0), MIB_BITS),
        [PEAK] = (guint64)(sample->peak_bytes + 1),
        [NEED_CHANGE] = (guint64)(sample->need_bytes ^ sample->peak_bytes),
        [NODE_PEAK_CHANGE] = (guint64)(sample->node_peak_bytes ^ sample->peak_bytes),
    };
    guint64 lengths = 0;
    size_t used = LENGTH_BYTES;
#pragma GCC unroll 16
    for (size_t i = 0; i < WORDS; i++) {
        size_t length = short_word_put(out + used, words[i]);
        lengths |= (guint64)length << 4 * i;
        used += length;
    }
    lengths = GUINT64_TO_LE(lengths);
    memcpy(out, &lengths, LENGTH_BYTES);
    return used;
}

/* sample holds the one before, or zeros. */
static size_t unpack(const guchar *in, job_sample *sample)
{
    guint64 lengths = short_word_get(in, LENGTH_BYTES);
    guint64 words[WORDS];
    size_t used = LENGTH_BYTES;
#pragma GCC unroll 16
    for (size_t i = 0; i < WORDS; i++) {
        size_t length = lengths >> 4 * i & 15;
        words[i] = short_word_get(in + used, length);
        used += length;
    }
    guint64 mixed = words[NODES_AND_PEAK_WORDS];
    gint64 peak_bytes = (gint64)words[PEAK] - 1;
    *sample = (job_sample){
        .workload = (gint64)words[WORKLOAD] - 1,
        .group = (gint64)words[GROUP],
        .end = (gint64)words[END_CHANGE] ^ sample->end,
        .wait_s = (gint64)words[WAIT] - 1,
        .elapsed_s = (gint64)words[ELAPSED],
        .cores = (gint64)words[CORES],
        .nodes = (gint64)(mixed >> (QUALITY_BITS + KIND_BITS)),
        .peak_kind = (memory_kind)(mixed % (1 << KIND_BITS)),
        .quality = (peak_quality)((mixed >> KIND_BITS) % (1 << QUALITY_BITS)),
        .requested_bytes =
            (gint64)turn_right(words[REQUEST], 64 - MIB_BITS) - (words[REQUEST] == 0),
        .peak_bytes = peak_bytes,
        .need_bytes = (gint64)words[NEED_CHANGE] ^ peak_bytes,
        .node_peak_bytes = (gint64)words[NODE_PEAK_CHANGE] ^ peak_bytes,
    };
    return used;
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
    GError *failure = errand_finish(&spool->writer);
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
    spool->writer = errand_start(write_leaving, spool);
    return TRUE;
}

gboolean spool_add(const job_sample *sample, void *data, GError **error)
{
    sample_spool *spool = data;
    spool_block *block = &spool->held[spool->current];
    if (block->used + MOST_PACKED_BYTES > BLOCK_BYTES) {
        spool->current = (spool->current + 1) % HELD_BLOCKS;
        if (spool->current == 0 && !write_held(spool, error))
            return FALSE;
        block = &spool->held[spool->current];
        block->used = 0;
        spool->last_end = 0;
    }
    block->used += pack(block->bytes + block->used, sample, spool->last_end);
    spool->last_end = sample->end;
    return TRUE;
}

static void visit_block(const spool_block *block, spool_visitor visit, void *data)
{
    job_sample sample = {0};
    for (size_t at = 0; at < block->used;) {
        at += unpack(block->bytes + at, &sample);
        visit(&sample, data);
    }
}

gboolean spool_visit(const sample_spool *spool, size_t part, size_t parts, spool_visitor visit,
                     void *data, GError **error)
{
    g_autofree spool_block *block = g_new(spool_block, 1);
    size_t written = (size_t)spool->file.size / sizeof *block;
    size_t blocks = written + spool->current + 1;
    for (size_t i = blocks * part / parts; i < blocks * (part + 1) / parts; i++) {
        if (i < written &&
            !scratch_read(&spool->file, (gint64)(i * sizeof *block), block, sizeof *block, error))
            return FALSE;
        visit_block(i < written ? block : &spool->held[i - written], visit, data);
    }
    return TRUE;
}
