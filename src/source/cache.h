/* cache.h - the user's folder for what can be worked out again. */
#ifndef MEMREPORT_CACHE_H
#define MEMREPORT_CACHE_H

#include <glib.h>

/* Its path, to g_free. It may not exist. */
char *cache_folder(void);

/* Makes it if need be. FALSE if nothing should be written there. */
gboolean cache_prepare(void);

#endif
