#include "source/slurm/owners.h"

#include <pwd.h>

#include "util/span.h"
#include "util/units.h"
#include "util/user.h"

GHashTable *slurm_owners_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

const char *slurm_owner(GHashTable *owners, const char *recorded, gint64 uid)
{
    if (uid == UNKNOWN)
        return recorded;
    char *login = g_hash_table_lookup(owners, GUINT_TO_POINTER(uid));
    if (!login) {
        login = user_name((guint32)uid);
        g_hash_table_insert(owners, GUINT_TO_POINTER(uid), login);
    }
    return !*recorded || g_ascii_strcasecmp(recorded, login) == 0 ? login : recorded;
}

gint64 slurm_owner_uid(const char *name)
{
    const struct passwd *entry = getpwnam(name);
    gint64 uid = UNKNOWN;
    if (entry)
        return entry->pw_uid;
    return span_to_integer(span_of(name), G_MAXUINT32, &uid) ? uid : UNKNOWN;
}
