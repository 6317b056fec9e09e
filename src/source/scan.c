#include "source/scan.h"

#include <errno.h>

#include "source/scan_index.h"
#include "source/scan_pool.h"
#include "util/error.h"
#include "util/prefetch.h"

#define USUAL_BLOCK_BYTES ((size_t)(256 * KIB))

/* A plain file of fewer blocks is read in a few milliseconds. It gets one summary, as a
 * compressed file does, which any change to the file voids. */
#define LEAST_INDEXED_BLOCKS 128

#define PREFETCH_TEXT_BYTES 320

/* A smaller file is read as quickly as its index. */
#define LEAST_INDEXED_DIVISOR 16

typedef struct {
    scan_plan plan;
    input *in;
    void *data;
    GString *rest;       /* a stream's part line */
    GArray *blocks;      /* the summaries of a plain file's first blocks, if it is indexed */
    gboolean needs_keys; /* of the blocks that have no summary yet */
    gint64 next_block;   /* to submit */
    gint64 passed;       /* blocks taken or skipped */
    gint64 lines;        /* in those */
    block_summary whole;
} scan;

static const block_summary *known_block(const scan *run, gint64 number)
{
    return run->blocks && number < run->blocks->len
               ? &g_array_index(run->blocks, block_summary, number)
               : NULL;
}

/* Returns 1 with block ready to submit, 0 at the end, or -1 with error set. */
static int prepare_block(scan *run, scan_block *block, GError **error)
{
    const block_summary *known = NULL;
    while ((known = known_block(run, run->next_block)) && !block_summary_has(known, LINE_HEADER) &&
           !scan_range_touches(run->plan.range, known))
        run->next_block++;
    block->number = run->next_block++;
    block->needs_keys = run->needs_keys && !known;
    if (run->plan.fd < 0)
        return scan_block_fill(block, &run->plan, run->in, run->rest, error);
    return block->number * (gint64)run->plan.block_bytes < run->plan.file_bytes;
}

static void pass_block(scan *run, const block_summary *block)
{
    block_summary *whole = &run->whole;
    whole->first_time = MIN(whole->first_time, block->first_time);
    whole->last_time = MAX(whole->last_time, block->last_time);
    whole->first_id = MIN(whole->first_id, block->first_id);
    whole->last_id = MAX(whole->last_id, block->last_id);
    whole->kinds |= block->kinds;
    run->lines += block->lines;
    run->passed++;
}

/* Accounts for the blocks before number that have a summary and were not yet passed. */
static void pass_known_blocks(scan *run, gint64 number)
{
    while (run->passed < number && known_block(run, run->passed))
        pass_block(run, known_block(run, run->passed));
}

static gboolean changed_meanwhile(const input *in, GError **error)
{
    return error_set(error, "%s was cut or rewritten while it was read; try again", input_name(in));
}

static gboolean report_fault(const scan *run, const scan_block *block, GError **error)
{
    if (block->fault == BLOCK_LONG_LINE)
        return input_refuse_line(run->in, run->lines + block->summary.lines + 1, error);
    if (block->fault == BLOCK_SHRUNK)
        return changed_meanwhile(run->in, error);
    errno = block->error_number;
    return error_errno(error, "cannot read %s", input_name(run->in));
}

/* Another core may have parsed the block, and fetching from its cache is as slow as from memory. */
static inline void prefetch_item(const scan_block *block, size_t index, size_t item_size)
{
    size_t offset = block->places[index].offset;
    prefetch_to_write(block->items + index * item_size, item_size);
    prefetch(block->buffer + offset, MIN(PREFETCH_TEXT_BYTES, block->end - offset));
}

static gboolean take_block(scan *run, const scan_block *block, GError **error)
{
    const line_format *format = run->plan.format;
    pass_known_blocks(run, block->number);
    if (block->fault != BLOCK_FINE)
        return report_fault(run, block, error);
    for (size_t i = 0; i < block->item_count; i++) {
        if (i + PREFETCH_ITEMS < block->item_count)
            prefetch_item(block, i + PREFETCH_ITEMS, format->item_size);
        if (!format->take(run->data, block->items + i * format->item_size,
                          run->lines + block->places[i].line, error))
            return FALSE;
    }

    if (known_block(run, block->number))
        return TRUE;
    if (run->blocks && block->settled && block->number == run->blocks->len)
        g_array_append_val(run->blocks, block->summary);
    pass_block(run, &block->summary);
    return TRUE;
}

static gboolean take_blocks(scan *run, gint64 threads, GError **error)
{
    g_autoptr(scan_pool) pool = scan_pool_new(&run->plan, threads);
    int more = 1;
    for (;;) {
        scan_block *block = NULL;
        while (more > 0 && (block = scan_pool_spare(pool)) &&
               (more = prepare_block(run, block, error)) > 0)
            scan_pool_submit(pool);
        if (more < 0)
            return FALSE;
        if (!(block = scan_pool_collect(pool)))
            break;
        if (!take_block(run, block, error))
            return FALSE;
    }
    pass_known_blocks(run, G_MAXINT64);
    return TRUE;
}

static gboolean is_unharmed(const index_subject *file)
{
    file_stamp now;
    return file->fd < 0 ||
           (file_stamp_take(file->fd, &now) && (file_stamp_untouched(&file->stamp, &now) ||
                                                file_stamp_continues(file->fd, &file->stamp)));
}

static gboolean read_through(scan *run, const index_subject *file, GError **error)
{
    return take_blocks(run, file->options->threads, error) &&
           (is_unharmed(file) || changed_meanwhile(run->in, error));
}

/* For a file with one summary: it is read whole or not at all. */
static gboolean read_if_wanted(scan *run, const index_subject *file, GArray *summaries,
                               GError **error)
{
    gboolean known = summaries->len > 0;
    run->needs_keys = !known;
    if (!known || scan_range_touches(run->plan.range, (block_summary *)summaries->data)) {
        if (!read_through(run, file, error))
            return FALSE;
    }
    if (known)
        run->whole = g_array_index(summaries, block_summary, 0);
    else
        g_array_append_val(summaries, run->whole);
    return TRUE;
}

static gboolean read_indexed(scan *run, index_subject *file, GError **error)
{
    gboolean by_block = run->plan.fd >= 0 &&
                        file->stamp.bytes >= LEAST_INDEXED_BLOCKS * (gint64)run->plan.block_bytes;
    file->block_bytes = by_block ? run->plan.block_bytes : 0;
    file->compressed = run->plan.fd < 0;
    scan_index index;
    scan_index_load(&index, file);
    run->blocks = by_block ? index.blocks : NULL;
    run->needs_keys = TRUE;
    gboolean ok =
        by_block ? read_through(run, file, error) : read_if_wanted(run, file, index.blocks, error);
    if (ok && !index.saved)
        scan_index_save(&index, file);
    g_array_unref(index.blocks);
    return ok;
}

gboolean scan_input(input *in, const line_format *format, void *data, const scan_range *range,
                    const scan_options *options, block_summary *seen, GError **error)
{
    if (!input_check_line_ends(in, error))
        return FALSE;
    index_subject file = {format->name, options, input_file_fd(in), input_name(in)};
    if (file.fd >= 0 && !file_stamp_take(file.fd, &file.stamp))
        return changed_meanwhile(in, error);

    size_t block_bytes = options->block_bytes > 0 ? options->block_bytes : USUAL_BLOCK_BYTES;
    g_autoptr(GString) rest = g_string_new(NULL);
    scan run = {
        .plan = {format, data, range, block_bytes, input_plain_fd(in), file.stamp.bytes},
        .in = in,
        .data = data,
        .rest = rest,
        .needs_keys = seen != NULL,
        .whole = BLOCK_SUMMARY_EMPTY,
    };
    gboolean indexed =
        options->indexed && file.stamp.bytes > (gint64)block_bytes / LEAST_INDEXED_DIVISOR;
    if (!indexed && file.fd >= 0)
        file_stamp_sample(file.fd, &file.stamp);
    gboolean ok = indexed ? read_indexed(&run, &file, error) : read_through(&run, &file, error);
    if (seen)
        *seen = run.whole;
    return ok;
}
