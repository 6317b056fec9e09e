#include "config/mail.h"

#include "util/error.h"
#include "util/mailbox.h"

#define AT(field) offsetof(mail_config, field)

static gboolean check_mailbox(const char *text, GError **error)
{
    g_autofree char *address = mailbox_address(text);
    return address ||
           error_set(error, "expected one address, as hpc@example.org or HPC <hpc@example.org>");
}

static gboolean check_domain(const char *text, GError **error)
{
    g_autofree char *address = g_strconcat("user@", text, NULL);
    return mailbox_is_address(address) || error_set(error, "expected a domain such as example.org");
}

static const char *const audience_words[] = {"findings", "everyone", NULL};

static const config_key exclusion_keys[] = {
    {"users", KEY_TEXTS, offsetof(mail_exclusions, users)},
    {"accounts", KEY_TEXTS, offsetof(mail_exclusions, accounts)},
    {"partitions", KEY_TEXTS, offsetof(mail_exclusions, partitions)},
    {"qos", KEY_TEXTS, offsetof(mail_exclusions, qos)},
    {NULL},
};

const config_key mail_config_keys[] = {
    {"from", KEY_TEXT, AT(from), .check = check_mailbox},
    {"reply_to", KEY_TEXT, AT(reply_to), .check = check_mailbox},
    {"admins", KEY_TEXTS, AT(admins), .check = check_mailbox},
    {"address_map", KEY_PATH, AT(address_map)},
    {"address_command", KEY_TEXTS, AT(address_command)},
    {"domain", KEY_TEXT, AT(domain), .check = check_domain},
    {"sendmail", KEY_TEXTS, AT(sendmail), "/usr/sbin/sendmail"},
    {"send_to", KEY_WORD, AT(send_to), "findings", .words = audience_words},
    {"gap_days", KEY_INTEGER, AT(gap_days), "7", 1, 365},
    {"min_waste_gib_hours", KEY_REAL, AT(min_waste_gib_hours), "100"},
    {"min_job_minutes", KEY_INTEGER, AT(min_job_minutes), "10"},
    {"exclude", KEY_SECTION, AT(exclude), .keys = exclusion_keys},
    {"max_messages", KEY_INTEGER, AT(max_messages), "200"},
    {"pause_s", KEY_REAL, AT(pause_s), "0", 0, 600},
    {"source_silent_days", KEY_INTEGER, AT(source_silent_days), "2", 1, 365},
    {"opt_out_dir", KEY_PATH, AT(opt_out_dir)},
    {"command", KEY_TEXT, AT(command)},
    {NULL},
};

char **mail_config_words(char **program, GError **error)
{
    if (program[1])
        return g_strdupv(program);
    char **words = NULL;
    if (!g_shell_parse_argv(program[0], NULL, &words, NULL))
        error_set(error, "expected a command with matching quotes, found \"%s\"", program[0]);
    return words;
}
