/* owners.h - the login name of a job's owner. */
#ifndef MEMREPORT_SLURM_OWNERS_H
#define MEMREPORT_SLURM_OWNERS_H

#include <glib.h>

/* A cache of passwd entries, to release with g_hash_table_unref. */
GHashTable *slurm_owners_new(void);

/* The name that Slurm recorded, or if that is empty the passwd entry's, or else the number.
 * Slurm lower-cases names, so the passwd entry also restores their capitals. uid may be UNKNOWN.
 * The result is recorded itself or belongs to owners. */
const char *slurm_owner(GHashTable *owners, const char *recorded, gint64 uid);

/* The id of a login name or of a number that stands for one, or UNKNOWN. */
gint64 slurm_owner_uid(const char *name);

#endif
