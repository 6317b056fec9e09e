/* family.h - find and follow the descendants of this process. */
#ifndef MEMREPORT_FAMILY_H
#define MEMREPORT_FAMILY_H

#include "source/proc/procfs.h"

/* A process as footprint.c last accounted for it. */
typedef struct {
    gint64 counted_bytes; /* its part of the family's total */
    gint64 anonymous_bytes;
    gint64 mapped_bytes; /* files and shared memory */
    gint64 doubt_bytes;  /* taken as inherited, but maybe its own */
    gint64 faults;
} process_baseline;

typedef struct {
    int pid;
    proc_stat stat;
    proc_memory now;    /* zeroed once it has gone, and while it borrows its parent's memory */
    proc_memory before; /* one refresh earlier; zeroed at first */
    gboolean fresh;     /* it is new, or has just called exec */
    gboolean gone;      /* the next refresh drops it */
    process_baseline baseline;
    gint64 growth_bytes; /* between the last two refreshes that found it */
} family_member;

typedef struct family family;

/* Whatever exists already is a stranger, even a child that the shell left us before its exec.
 * Orphans stay in the family only if the caller is a subreaper. Fails if /proc cannot be read. */
family *family_new(GError **error);

/* Leaves out a child that is not part of the command. */
void family_exclude(family *all, int pid);

/* Whether pid was there before family_new, or is excluded. */
gboolean family_is_stranger(const family *all, int pid);

/* Finds new members and reads all. */
void family_refresh(family *all);

/* family_member, borrowed until the next refresh. */
const GPtrArray *family_members(const family *all);

/* Borrowed, or NULL. */
const family_member *family_find(const family *all, int pid);

/* Accepts NULL. */
void family_free(family *all);

#endif
