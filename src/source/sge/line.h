/* line.h - parse one line of an accounting file, in either format, on any thread. */
#ifndef MEMREPORT_SGE_LINE_H
#define MEMREPORT_SGE_LINE_H

#include "source/scan.h"
#include "source/sge/site.h"

#define SGE_JSON_DEPTH_LIMIT 16

typedef enum {
    ITEM_RECORD,
    ITEM_VERSION,   /* text is the version in a header */
    ITEM_MALFORMED, /* text is the cause, or with field the bad value */
    ITEM_SHORT,     /* field_count is too low */
    ITEM_UNENDED,   /* a last line that looks whole, but has no newline */
} sge_item_kind;

typedef struct {
    sge_item_kind kind;
    const char *text;
    const char *field;
    size_t field_count;
    sge_record record;
} sge_item;

typedef struct {
    const sge_site *site;
    span user; /* whose records are wanted; its text is NULL for everyone's */
} sge_line_filter;

/* Each is a line_format's parse. A site that has upgraded may join files of both kinds, so
 * sge_line_parse chooses for each line, and also reads comments. */
gboolean sge_line_parse(const sge_line_filter *filter, scan_line *line, sge_item *item);
gboolean sge_colon_parse(const sge_line_filter *filter, scan_line *line, sge_item *item);
gboolean sge_json_parse(const sge_line_filter *filter, scan_line *line, sge_item *item);

/* Whether a line looks like a record of that kind, even a damaged one. */
gboolean sge_colon_recognise(span line);
gboolean sge_json_recognise(span line);

static inline gboolean sge_line_is_of_user(const sge_line_filter *filter, span owner)
{
    return !filter->user.text || (owner.length == filter->user.length &&
                                  memcmp(owner.text, filter->user.text, owner.length) == 0);
}

static inline line_key sge_line_key(gint64 job, gint64 start, gint64 end, gboolean is_task)
{
    line_kind timed = is_task ? LINE_PART : LINE_RECORD;
    return (line_key){start > 0 && end > 0 ? timed : LINE_UNTIMED, sge_time(end), job};
}

/* Fills item as malformed, and returns TRUE. field may be NULL. */
static inline gboolean sge_item_fault(sge_item *item, const char *field, const char *text)
{
    item->kind = ITEM_MALFORMED;
    item->field = field;
    item->text = text;
    return TRUE;
}

/* The same for a line without a key. Returns whether its range wants it. */
static inline gboolean sge_line_fault(scan_line *line, sge_item *item, const char *field,
                                      const char *text)
{
    line->key.kind = LINE_UNPLACED;
    return scan_range_wants(line->range, &line->key) && sge_item_fault(item, field, text);
}

#endif
