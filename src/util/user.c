#include "util/user.h"

#include <pwd.h>
#include <unistd.h>

char *user_name(guint32 uid)
{
    struct passwd entry;
    struct passwd *found = NULL;
    char buffer[16384];
    getpwuid_r(uid, &entry, buffer, sizeof buffer, &found);
    return found ? g_strdup(found->pw_name) : g_strdup_printf("%u", uid);
}

char *user_own_name(void)
{
    return user_name(getuid());
}
