/* prefetch.h - ask for memory some time before it is needed. */
#ifndef MEMREPORT_PREFETCH_H
#define MEMREPORT_PREFETCH_H

#include <stddef.h>

#define CACHE_LINE_BYTES 64

static inline void prefetch(const void *start, size_t count)
{
    for (size_t at = 0; at < count; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + at);
}

/* Also takes the lines from any other core that has them. */
static inline void prefetch_to_write(const void *start, size_t count)
{
    for (size_t at = 0; at < count; at += CACHE_LINE_BYTES) {
#ifdef __x86_64__
        /* Compilers use this instruction only when told the processor's model. */
        __asm__("prefetchw (%0)" : : "r"((const char *)start + at));
#else
        __builtin_prefetch((const char *)start + at, 1);
#endif
    }
}

#endif
