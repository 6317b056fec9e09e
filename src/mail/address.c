#include "mail/address.h"

#include <pwd.h>

#include "util/command.h"
#include "util/error.h"
#include "util/file.h"
#include "util/mailbox.h"
#include "util/span.h"
#include "util/units.h"

#define MAP_LIMIT_BYTES (64 * MIB)
#define USER_MARK "{user}"

/* After this many in a row the directory is taken to be down, not waited for user by user. */
#define MOST_FAILURES 3

struct address_book {
    const site_config *config;
    GHashTable *map;
    char **command;
    int failures;
};

/* The fields of a line, however a spreadsheet or an aliases file separates them. */
static GPtrArray *split_line(span line)
{
    g_autofree char *text = span_copy(line);
    text[strcspn(text, "#")] = '\0';
    g_auto(GStrv) pieces = g_strsplit_set(text, " \t\r,;:|\"<>", -1);
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    for (char **piece = pieces; *piece; piece++)
        if (**piece && strcmp(*piece, "=") != 0)
            g_ptr_array_add(fields, g_strdup(*piece));
    return fields;
}

static gboolean is_header(span line)
{
    g_autofree char *text = span_copy(line);
    return g_regex_match_simple("^[^@#]*(?<![a-z.])(e?-?mail|address)(?![a-z.])[^@]*$", text,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* The number of the header's line, or 0: it and any title above it hold no entry. */
static int find_header(span rest)
{
    int header = 0;
    span line;
    for (int number = 1; span_next(&rest, '\n', &line); number++) {
        if (span_contains(line, "@") && !span_starts_with(span_trim(line), "#"))
            break;
        if (is_header(line))
            header = number;
    }
    return header;
}

static gboolean add_entry(GHashTable *map, span line, GError **error)
{
    g_autoptr(GPtrArray) fields = split_line(line);
    char **field = (char **)fields->pdata;
    /* A user beside an empty cell has no entry. */
    if (fields->len == 0 || (fields->len == 1 && !strchr(field[0], '@')))
        return TRUE;
    int address = fields->len == 2 && !strchr(field[1], '@') ? 0 : 1;
    guint addresses = 0;
    for (guint i = 1; i < fields->len; i++)
        addresses += strchr(field[i], '@') != NULL;
    if (fields->len < 2 || addresses > 1 || !mailbox_is_address(field[address]))
        return error_set(error, "expected a user and one address, found \"%.*s\"",
                         SPAN_FORMAT(span_trim(line)));
    const char *known = g_hash_table_lookup(map, field[!address]);
    if (known && g_ascii_strcasecmp(known, field[address]) != 0)
        return error_set(error, "%s already has the address %s", field[!address], known);
    g_hash_table_insert(map, g_strdup(field[!address]), g_strdup(field[address]));
    return TRUE;
}

static gboolean read_map(GHashTable *map, const char *path, GError **error)
{
    size_t length = 0;
    g_autofree char *text = file_read(path, MAP_LIMIT_BYTES, &length, error);
    if (!text)
        return FALSE;
    if (strlen(text) != length)
        return error_set(error, "%s: expected UTF-8 text, found UTF-16 or binary data", path);
    if (!strchr(text, '\n'))
        g_strdelimit(text, "\r", '\n');
    span rest = {text, length};
    int header = find_header(rest);
    span line;
    for (int number = 1; span_next(&rest, '\n', &line); number++) {
        if (number > header && !add_entry(map, line, error)) {
            g_prefix_error(error, "%s:%d: ", path, number);
            return FALSE;
        }
    }
    return TRUE;
}

address_book *address_book_new(const site_config *config, GError **error)
{
    const mail_config *mail = &config->mail;
    if (!mail->address_map && !mail->address_command && !mail->domain) {
        error_set(error, "no user has an address: set mail.domain, mail.address_map or "
                         "mail.address_command");
        return NULL;
    }
    g_autoptr(address_book) book = g_new0(address_book, 1);
    book->config = config;
    book->map = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (mail->address_command) {
        book->command = mail_config_words(mail->address_command, error);
        if (!book->command)
            return NULL;
    }
    return !mail->address_map || read_map(book->map, mail->address_map, error)
               ? g_steal_pointer(&book)
               : NULL;
}

/* Such a name cannot be taken for an option, or change an LDAP filter or a shell command. */
static gboolean is_plain_login(const char *user)
{
    return *user && *user != '-' &&
           user[strspn(user, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-@")] == '\0';
}

static GPtrArray *command_for(char **words, const char *user)
{
    GPtrArray *argv = g_ptr_array_new_with_free_func(g_free);
    gboolean placed = FALSE;
    for (; *words; words++) {
        g_auto(GStrv) around = g_strsplit(*words, USER_MARK, -1);
        placed |= strstr(*words, USER_MARK) != NULL;
        g_ptr_array_add(argv, g_strjoinv(user, around));
    }
    if (!placed)
        g_ptr_array_add(argv, g_strdup(user));
    g_ptr_array_add(argv, NULL);
    return argv;
}

/* The first line that is an address, alone or as LDIF's "mail: ADDRESS". */
static gboolean parse_answer(const char *output, char **address, GError **error)
{
    span rest = span_of(output);
    for (span line; span_next(&rest, '\n', &line);) {
        g_autofree char *text = span_copy(span_trim(line));
        if (!*text || *text == '#' || g_str_has_prefix(text, "dn:"))
            continue;
        const char *colon = strstr(text, ": ");
        *address = mailbox_address(colon ? colon + 2 : text);
        return *address ||
               error_set(error, "mail.address_command printed \"%.80s\", not an address", text);
    }
    return TRUE;
}

static gboolean ask_command(address_book *book, const char *user, char **address, GError **error)
{
    if (book->failures >= MOST_FAILURES)
        return error_set(error, "mail.address_command was not tried after %d failures in a row",
                         MOST_FAILURES);
    g_autoptr(GPtrArray) argv = command_for(book->command, user);
    command_options options = {(const char *const *)argv->pdata,
                               .timeout_s = book->config->command_timeout_s};
    g_autoptr(GError) failure = NULL;
    g_autoptr(command) child = command_start(&options, &failure);
    g_autofree char *output = child ? command_read_all(child, &failure) : NULL;
    /* grep says "not found" with a silent status of 1. */
    gboolean answered =
        output || (child && command_exit_status(child) == 1 && !*command_complaint(child));
    book->failures = answered ? 0 : book->failures + 1;
    return answered ? parse_answer(output ? output : "", address, error)
                    : error_set(error, "%s", failure->message);
}

/* Slurm's database shows an owner whose login it has lost by their uid. At the site's domain, that
 * number may be someone else's mailbox. */
static gboolean is_bare_uid(const char *user)
{
    return user[strspn(user, G_CSET_DIGITS)] == '\0' && !getpwnam(user);
}

gboolean address_book_find(address_book *book, const char *user, char **address, GError **error)
{
    *address = g_strdup(g_hash_table_lookup(book->map, user));
    if (*address || !is_plain_login(user))
        return TRUE;
    if (book->command && !ask_command(book, user, address, error))
        return FALSE;
    if (!*address && book->config->mail.domain && !is_bare_uid(user)) {
        g_autofree char *guess = g_strconcat(user, "@", book->config->mail.domain, NULL);
        *address = mailbox_address(guess);
    }
    return TRUE;
}

void address_book_free(address_book *book)
{
    if (!book)
        return;
    g_hash_table_unref(book->map);
    g_strfreev(book->command);
    g_free(book);
}
