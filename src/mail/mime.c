#include "mail/mime.h"

#include <gmime/gmime.h>
#include <string.h>

#include "util/mailbox.h"

/* With its last character, such a word still fits on a header line. */
#define ENCODED_WORD_BYTES 36

static void add_mailbox(GMimeMessage *message, GMimeAddressType type, const char *text)
{
    g_autofree char *name = mailbox_name(text);
    g_autofree char *address = mailbox_address(text);
    InternetAddress *mailbox = internet_address_mailbox_new(name, address);
    internet_address_set_charset(mailbox, "utf-8");
    internet_address_list_add(g_mime_message_get_addresses(message, type), mailbox);
    g_object_unref(mailbox);
}

static void set_header(GMimeMessage *message, const char *name, const char *value)
{
    g_mime_object_set_header(GMIME_OBJECT(message), name, value, "utf-8");
}

/* A header in exactly this form: GMime would fold or encode it as if it were prose. */
static void set_raw_header(GMimeMessage *message, const char *name, const char *value)
{
    g_autofree char *raw = g_strdup_printf(" %s\n", value);
    set_header(message, name, "");
    GMimeHeaderList *headers = g_mime_object_get_header_list(GMIME_OBJECT(message));
    g_mime_header_set_raw_value(g_mime_header_list_get_header(headers, name), raw);
}

/* GMime passes on text that looks like an encoded word, which the reader would then decode. */
static void set_subject(GMimeMessage *message, const char *subject)
{
    if (!strstr(subject, "=?")) {
        g_mime_message_set_subject(message, subject, "utf-8");
        return;
    }
    g_autoptr(GString) words = g_string_new(NULL);
    for (const char *end = subject; *subject; subject = end) {
        while (*end && end - subject < ENCODED_WORD_BYTES)
            end = g_utf8_next_char(end);
        g_autofree char *word = g_base64_encode((const guchar *)subject, (size_t)(end - subject));
        g_string_append_printf(words, "%s=?utf-8?b?%s?=", words->len > 0 ? "\n " : "", word);
    }
    set_raw_header(message, "Subject", words->str);
}

static void set_unsubscribe(GMimeMessage *message, const char *contact, const char *user)
{
    g_autofree char *address = mailbox_address(contact);
    g_autofree char *subject = g_strdup_printf("Stop memreport mail to %.100s", user);
    g_autofree char *escaped = g_uri_escape_string(subject, NULL, FALSE);
    g_autofree char *link = g_strdup_printf("<mailto:%s?subject=%s>", address, escaped);
    set_raw_header(message, "List-Unsubscribe", link);
}

static void set_origin(GMimeMessage *message, const char *from)
{
    g_autofree char *address = mailbox_address(from);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *id = g_strconcat(unique, strchr(address, '@'), NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_mime_message_set_date(message, now);
    g_mime_message_set_message_id(message, id);
    add_mailbox(message, GMIME_ADDRESS_TYPE_FROM, from);
}

static GMimeObject *text_part(const char *subtype, const char *text)
{
    GMimePart *part = g_mime_part_new_with_type("text", subtype);
    GMimeStream *stream = g_mime_stream_mem_new_with_buffer(text, strlen(text));
    GMimeDataWrapper *content =
        g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);
    g_mime_part_set_content(part, content);
    g_mime_object_set_content_type_parameter(GMIME_OBJECT(part), "charset", "utf-8");
    g_mime_part_set_content_encoding(
        part, g_mime_part_get_best_content_encoding(part, GMIME_ENCODING_CONSTRAINT_7BIT));
    g_object_unref(content);
    g_object_unref(stream);
    return GMIME_OBJECT(part);
}

static GMimeObject *body_of(const letter *words)
{
    if (!words->html)
        return text_part("plain", words->text);
    GMimeMultipart *both = g_mime_multipart_new_with_subtype("alternative");
    GMimeObject *parts[] = {text_part("plain", words->text), text_part("html", words->html)};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_mime_multipart_add(both, parts[i]);
        g_object_unref(parts[i]);
    }
    return GMIME_OBJECT(both);
}

GBytes *mime_compose(const mail_config *config, const letter *words, const char *const *to,
                     const char *user)
{
    static gboolean started;
    if (!started)
        g_mime_init();
    started = TRUE;

    const char *contact = config->reply_to ? config->reply_to : config->from;
    GMimeMessage *message = g_mime_message_new(FALSE);
    set_origin(message, config->from);
    add_mailbox(message, GMIME_ADDRESS_TYPE_REPLY_TO, contact);
    for (; *to; to++)
        add_mailbox(message, GMIME_ADDRESS_TYPE_TO, *to);
    set_subject(message, words->subject);
    set_header(message, "Auto-Submitted", "auto-generated");
    /* Exchange ignores Auto-Submitted when it sends out-of-office replies. */
    set_header(message, "X-Auto-Response-Suppress", "OOF, AutoReply");
    if (user)
        set_unsubscribe(message, contact, user);
    GMimeObject *body = body_of(words);
    g_mime_message_set_mime_part(message, body);
    char *text = g_mime_object_to_string(GMIME_OBJECT(message), NULL);
    g_object_unref(body);
    g_object_unref(message);
    return g_bytes_new_take(text, strlen(text));
}
