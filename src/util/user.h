/* user.h - login names. */
#ifndef MEMREPORT_USER_H
#define MEMREPORT_USER_H

#include <glib.h>

/* The passwd entry's name, or else the number, to g_free. */
char *user_name(guint32 uid);

/* The caller's, from the real user id and never from the environment. */
char *user_own_name(void);

#endif
