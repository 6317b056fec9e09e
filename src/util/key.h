/* key.h - 64-bit hashes that stand for several names and numbers. They are never stored.
 * Among a million things, the odds that two share a key are one in thirty million. */
#ifndef MEMREPORT_KEY_H
#define MEMREPORT_KEY_H

#include <glib.h>

/* Each extends a key, which starts at 0. */

static inline guint64 key_with_number(guint64 key, guint64 number)
{
    const guint64 odd_golden_ratio = 0x9e3779b97f4a7c15;
    __extension__ unsigned __int128 product = (key ^ number) + odd_golden_ratio;
    product *= odd_golden_ratio;
    return (guint64)product ^ (guint64)(product >> 64);
}

static inline guint64 key_with_text(guint64 key, const char *text)
{
    guint64 word = 0;
    for (; *text; text++) {
        word = word << 8 | (guchar)*text;
        if (word >> 56) {
            key = key_with_number(key, word);
            word = 0;
        }
    }
    /* The end is marked by a byte of zero, which no text holds. */
    return key_with_number(key + 1, word << 8);
}

/* As the key of a GHashTable made with g_hash_table_new(NULL, NULL). */
static inline gpointer key_as_pointer(guint64 key)
{
    G_STATIC_ASSERT(sizeof(gpointer) >= sizeof key);
    return GSIZE_TO_POINTER(key);
}

#endif
