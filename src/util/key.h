/* key.h - 64-bit hashes that stand for several names and numbers. They are never stored.
 * Among a million things, the odds that two share a key are one in thirty million. */
#ifndef MEMREPORT_KEY_H
#define MEMREPORT_KEY_H

#include <glib.h>
#include <string.h>

/* Each extends a key, which starts at 0. */

static inline guint64 key_with_number(guint64 key, guint64 number)
{
    const guint64 odd_golden_ratio = 0x9e3779b97f4a7c15;
    __extension__ unsigned __int128 product = (key ^ number) + odd_golden_ratio;
    product *= odd_golden_ratio;
    return (guint64)product ^ (guint64)(product >> 64);
}

/* The bytes of text in one word, some of them twice. length is from 1 to 8. */
static inline guint64 key_word(const char *text, size_t length)
{
    if (length < 4)
        return (guint64)(guchar)text[0] << 16 | (guint64)(guchar)text[length / 2] << 8 |
               (guchar)text[length - 1];
    guint32 first = 0;
    guint32 last = 0;
    memcpy(&first, text, sizeof first);
    memcpy(&last, text + length - sizeof last, sizeof last);
    return (guint64)first << 32 | last;
}

static inline guint64 key_with_text(guint64 key, const char *text)
{
    if (!*text)
        return key_with_number(key, 0);
    size_t length = strlen(text);
    key += length * 0x9e3779b97f4a7c15;
    for (; length > 8; text += 8, length -= 8)
        key = key_with_number(key, key_word(text, 8));
    return key_with_number(key, key_word(text, length));
}

/* As the key of a GHashTable made with g_hash_table_new(NULL, NULL). */
static inline gpointer key_as_pointer(guint64 key)
{
    G_STATIC_ASSERT(sizeof(gpointer) >= sizeof key);
    return GSIZE_TO_POINTER(key);
}

#endif
