/* address.h - a user's address: from the map, else the site's command, else the domain. */
#ifndef MEMREPORT_ADDRESS_H
#define MEMREPORT_ADDRESS_H

#include "config/config.h"

typedef struct address_book address_book;

/* Reads the map. Fails if it is malformed, or if the site names no way to find addresses.
 * config is borrowed. */
address_book *address_book_new(const site_config *config, GError **error);

/* Sets address, to g_free, or to NULL for a user who has none. Fails if the command does, since
 * the domain might then reach the wrong person. */
gboolean address_book_find(address_book *book, const char *user, char **address, GError **error);

/* Accepts NULL. */
void address_book_free(address_book *book);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(address_book, address_book_free)

#endif
