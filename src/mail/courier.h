/* courier.h - hand a letter to sendmail, or in a dry run write it to a file. */
#ifndef MEMREPORT_COURIER_H
#define MEMREPORT_COURIER_H

#include "mail/ledger.h"
#include "mail/letter.h"

typedef struct courier courier;

/* With a folder, which is created, nothing is sent. With redirect, everything goes to that
 * address. Both may be NULL; all is borrowed. */
courier *courier_new(const site_config *config, const char *folder, const char *redirect,
                     GError **error);

/* user is NULL for the digest. to lists mailboxes, and ends with NULL. Sets error unless it
 * returns FATE_SENT. */
message_fate courier_send(courier *post, const letter *words, const char *const *to,
                          const char *user, GError **error);

/* Removes what an earlier dry run wrote for a user who gets nothing now. */
void courier_withdraw(const courier *post, const char *user);

/* Accepts NULL. */
void courier_free(courier *post);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(courier, courier_free)

#endif
