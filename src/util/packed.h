/* packed.h - a struct and its strings in one allocation. */
#ifndef MEMREPORT_PACKED_H
#define MEMREPORT_PACKED_H

#include <glib.h>
#include <string.h>

/* Returns room for a struct of size bytes, to g_free, with copies of the strings after it.
 * Each of strings is pointed at its copy. */
static inline void *packed_new(size_t size, const char **strings[], size_t count)
{
    size_t total = size;
    for (size_t i = 0; i < count; i++)
        total += strlen(*strings[i]) + 1;

    char *room = g_malloc(total);
    char *next = room + size;
    for (size_t i = 0; i < count; i++) {
        const char *original = *strings[i];
        *strings[i] = next;
        next = stpcpy(next, original) + 1;
    }
    return room;
}

#endif
