#include "source/cache.h"

#include <sys/stat.h>
#include <unistd.h>

char *cache_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "memreport", NULL);
}

gboolean cache_prepare(void)
{
    /* Under sudo, HOME may be another user's, who could not remove what root left there. */
    g_autofree char *home = g_path_get_dirname(g_get_user_cache_dir());
    g_autofree char *folder = cache_folder();
    struct stat status;
    if (geteuid() == 0 && stat(home, &status) == 0 && status.st_uid != 0)
        return FALSE;
    return g_mkdir_with_parents(folder, 0700) == 0;
}
