/* mail.h - the "mail" section: who is mailed, and how. */
#ifndef MEMREPORT_CONFIG_MAIL_H
#define MEMREPORT_CONFIG_MAIL_H

#include "config/schema.h"

typedef struct {
    char *from;
    char *domain;
    char *sendmail;
    char *templates;
} mail_config;

extern const config_key mail_config_keys[];

#endif
