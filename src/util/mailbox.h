/* mailbox.h - mail addresses, in the plain forms that are safe in any header or argument. */
#ifndef MEMREPORT_MAILBOX_H
#define MEMREPORT_MAILBOX_H

#include <glib.h>

/* Accepts name@domain in ASCII, without quoting, routing marks or a leading "-". */
gboolean mailbox_is_address(const char *text);

/* The address of "name@domain" or "Some Name <name@domain>", to g_free; or NULL. */
char *mailbox_address(const char *text);

/* The "Some Name" of such text without its quotes, to g_free; empty if there is none. */
char *mailbox_name(const char *text);

#endif
