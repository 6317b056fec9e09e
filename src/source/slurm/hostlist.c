#include "source/slurm/hostlist.h"

#include "util/units.h"

/* Takes the next name or bracketed group off the front of list. */
static span take_group(span *list)
{
    size_t length = 0;
    for (gboolean inside = FALSE; length < list->length; length++) {
        char letter = list->text[length];
        if (letter == ',' && !inside)
            break;
        inside = letter == '[' || (inside && letter != ']');
    }
    span group = {list->text, length};
    *list = span_after(*list, MIN(length + 1, list->length));
    return group;
}

char *hostlist_nth(span list, gint64 position)
{
    while (list.length > 0 && position >= 0) {
        span suffix = take_group(&list);
        span prefix = {0};
        span ranges = {0};
        span_next(&suffix, '[', &prefix);
        if (!suffix.text && position-- == 0)
            return span_copy(prefix);
        if (span_next(&suffix, ']', &ranges) && (!suffix.text || span_contains(suffix, "[")))
            return NULL;

        for (span range, low; span_next(&ranges, ',', &range) && span_next(&range, '-', &low);) {
            gint64 first = 0;
            gint64 last = 0;
            if (!span_to_integer(low, G_MAXINT32, &first) ||
                !span_to_integer(range.text ? range : low, G_MAXINT32, &last) || last < first)
                return NULL;
            if (position <= last - first)
                return g_strdup_printf("%.*s%0*" G_GINT64_FORMAT "%.*s", SPAN_FORMAT(prefix),
                                       (int)MIN(low.length, 20), first + position,
                                       SPAN_FORMAT(suffix));
            position -= last - first + 1;
        }
    }
    return NULL;
}
