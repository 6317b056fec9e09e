/* mime.h - a letter as an Internet message. */
#ifndef MEMREPORT_MIME_H
#define MEMREPORT_MIME_H

#include "config/mail.h"
#include "mail/letter.h"

/* 7-bit text with LF line ends, as sendmail takes it. to lists mailboxes, and ends with NULL.
 * user is the login to offer to unsubscribe, or NULL. */
GBytes *mime_compose(const mail_config *config, const letter *words, const char *const *to,
                     const char *user);

#endif
