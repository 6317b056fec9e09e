/* packed.h - a struct and its strings in one allocation. */
#ifndef MEMREPORT_PACKED_H
#define MEMREPORT_PACKED_H

#include <glib.h>
#include <string.h>

#define PACKED_MOST_STRINGS 32

/* Returns room for a struct of size bytes, to g_free, with copies of the strings after it. Each
 * of strings is pointed at its copy. old, which may be NULL, has *room bytes for strings; it is
 * used again or freed, so none of the strings may lie in it. */
static inline void *packed_renew(void *old, size_t *room, size_t size, const char **strings[],
                                 size_t count)
{
    size_t sizes[PACKED_MOST_STRINGS];
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        sizes[i] = **strings[i] ? strlen(*strings[i]) + 1 : 0;
        total += sizes[i];
    }
    char *block = old;
    if (!old || total > *room) {
        g_free(old);
        block = g_malloc(size + total);
        *room = total;
    }
    char *next = block + size;
    for (size_t i = 0; i < count; i++) {
        *strings[i] = sizes[i] > 0 ? memcpy(next, *strings[i], sizes[i]) : "";
        next += sizes[i];
    }
    return block;
}

static inline void *packed_new(size_t size, const char **strings[], size_t count)
{
    size_t room = 0;
    return packed_renew(NULL, &room, size, strings, count);
}

#endif
