#include "config/mail.h"

#define AT(field) offsetof(mail_config, field)

const config_key mail_config_keys[] = {
    {"from", KEY_TEXT, AT(from)},
    {"domain", KEY_TEXT, AT(domain)},
    {"sendmail", KEY_TEXT, AT(sendmail), "/usr/sbin/sendmail"},
    {"templates", KEY_PATH, AT(templates)},
    {NULL},
};
