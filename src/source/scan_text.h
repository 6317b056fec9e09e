/* scan_text.h - search and convert several bytes at a time. Only for text within a scan_line,
 * since these read up to SCAN_PADDING_BYTES past its end. */
#ifndef MEMREPORT_SCAN_TEXT_H
#define MEMREPORT_SCAN_TEXT_H

#include "source/scan.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define SCAN_CHUNK_BYTES 64
G_STATIC_ASSERT(SCAN_CHUNK_BYTES <= SCAN_PADDING_BYTES);

#define SCAN_EACH_BYTE(value) (G_GUINT64_CONSTANT(0x0101010101010101) * (value))

/* Eight bytes, with the first one lowest. */
static inline guint64 scan_word(const char *text)
{
    guint64 word;
    memcpy(&word, text, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* A bit for each of the next SCAN_CHUNK_BYTES that equals wanted. A call of memchr for each
 * costs too much where they are a few bytes apart. */
static inline guint64 scan_find_bits(const char *text, char wanted)
{
    guint64 bits = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (size_t i = 0; i < SCAN_CHUNK_BYTES; i += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)(text + i));
        __m128i equal = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted));
        bits |= (guint64)(unsigned)_mm_movemask_epi8(equal) << i;
    }
#else
    for (size_t i = 0; i < SCAN_CHUNK_BYTES; i += 8) {
        guint64 word = scan_word(text + i) ^ SCAN_EACH_BYTE((guchar)wanted);
        guint64 low = SCAN_EACH_BYTE(0x7f);
        guint64 zeros = ~(((word & low) + low) | word | low) >> 7;
        bits |= (zeros * G_GUINT64_CONSTANT(0x0102040810204080)) >> 56 << i;
    }
#endif
    return bits;
}

/* The value of 1 to 8 digits. Sets bits in *faults if one is not a digit. */
static inline guint64 scan_eight_digits(const char *text, size_t length, guint64 *faults)
{
    guint64 word = (scan_word(text) ^ SCAN_EACH_BYTE('0')) << (64 - 8 * length);
    *faults |= (word | (word + SCAN_EACH_BYTE(6))) & SCAN_EACH_BYTE(0xf0);
    word = (word * 10 + (word >> 8)) & G_GUINT64_CONSTANT(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & G_GUINT64_CONSTANT(0x0000ffff0000ffff);
    return (word * 10000 + (word >> 32)) & 0xffffffff;
}

/* Accepts 1 to 16 decimal digits. */
static inline gboolean scan_digits(span text, gint64 *number)
{
    if (text.length == 0 || text.length > 16)
        return FALSE;
    guint64 faults = 0;
    guint64 value = 0;
    if (text.length > 8) {
        value = scan_eight_digits(text.text, text.length - 8, &faults) * 100000000;
        text = span_after(text, text.length - 8);
    }
    *number = (gint64)(value + scan_eight_digits(text.text, text.length, &faults));
    return faults == 0;
}

#endif
