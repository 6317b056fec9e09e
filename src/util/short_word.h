/* short_word.h - store a number in as few bytes as it needs. Whole words are written and read, so
 * there must be room for one. */
#ifndef MEMREPORT_SHORT_WORD_H
#define MEMREPORT_SHORT_WORD_H

#include <glib.h>
#include <string.h>

/* Returns its length, from 0 to 8. */
static inline size_t short_word_put(void *out, guint64 value)
{
    guint64 word = GUINT64_TO_LE(value);
    memcpy(out, &word, sizeof word);
    return (size_t)(71 - __builtin_clzll(value | 1)) / 8 - (value == 0);
}

static inline guint64 short_word_get(const void *in, size_t length)
{
    static const guint64 masks[] = {0,          0xff,         0xffff,         0xffffff,
                                    0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
                                    G_MAXUINT64};
    guint64 word = 0;
    memcpy(&word, in, sizeof word);
    return GUINT64_FROM_LE(word) & masks[length];
}

#endif
