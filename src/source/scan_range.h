/* scan_range.h - which lines of a log are wanted, and which blocks can hold one. */
#ifndef MEMREPORT_SCAN_RANGE_H
#define MEMREPORT_SCAN_RANGE_H

#include "util/units.h"

typedef enum {
    LINE_BLANK,    /* never wanted */
    LINE_RECORD,   /* has a time and an id */
    LINE_PART,     /* the same, for a record that belongs to another, later one */
    LINE_UNTIMED,  /* has only an id, and is wanted only by it */
    LINE_HEADER,   /* changes the meaning of later lines */
    LINE_UNPLACED, /* too broken to tell, so every range wants it */
} line_kind;

/* Must depend on the line's text alone. */
typedef struct {
    line_kind kind;
    gint64 time;
    gint64 id;
} line_key;

typedef struct {
    gint64 since; /* since <= time < until */
    gint64 until;
    const GArray *ids; /* gint64; NULL selects all */
    gboolean parts_only;
} scan_range;

/* What the index knows of a block. This is also its form on disk. */
typedef struct {
    gint64 first_time;
    gint64 last_time;
    gint64 first_id;
    gint64 last_id;
    guint32 lines;
    guint32 kinds; /* a bit for each line_kind present */
} block_summary;

#define BLOCK_SUMMARY_EMPTY ((block_summary){G_MAXINT64, UNKNOWN, G_MAXINT64, UNKNOWN, 0, 0})

static inline gboolean block_summary_has(const block_summary *block, line_kind kind)
{
    return (block->kinds & 1U << kind) != 0;
}

static inline void block_summary_add(block_summary *block, const line_key *key)
{
    gboolean timed = key->kind == LINE_RECORD || key->kind == LINE_PART;
    block->kinds |= 1U << key->kind;
    if (timed) {
        block->first_time = MIN(block->first_time, key->time);
        block->last_time = MAX(block->last_time, key->time);
    }
    if (timed || key->kind == LINE_UNTIMED) {
        block->first_id = MIN(block->first_id, key->id);
        block->last_id = MAX(block->last_id, key->id);
    }
}

static inline gboolean scan_range_has_id(const scan_range *range, gint64 first, gint64 last)
{
    for (guint i = 0; range->ids && i < range->ids->len; i++) {
        gint64 id = g_array_index(range->ids, gint64, i);
        if (id >= first && id <= last)
            return TRUE;
    }
    return !range->ids;
}

/* Whether the block may hold a wanted line other than a header. */
static inline gboolean scan_range_touches(const scan_range *range, const block_summary *block)
{
    gboolean in_time = block->last_time >= range->since && block->first_time < range->until;
    gboolean has_id = scan_range_has_id(range, block->first_id, block->last_id);
    if (range->parts_only)
        return block_summary_has(block, LINE_PART) && in_time && has_id;
    return block_summary_has(block, LINE_UNPLACED) ||
           (has_id && (in_time || (range->ids && block_summary_has(block, LINE_UNTIMED))));
}

/* A line is judged as a block of one line, so a skipped block cannot hold a wanted one. */
static inline gboolean scan_range_wants(const scan_range *range, const line_key *key)
{
    block_summary alone = BLOCK_SUMMARY_EMPTY;
    block_summary_add(&alone, key);
    return key->kind == LINE_HEADER || scan_range_touches(range, &alone);
}

#endif
