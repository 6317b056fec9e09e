#include "mail/letter.h"

#include "util/span.h"
#include "util/text.h"

#define TEXT_WIDTH 72

typedef enum {
    SUBJECT,
    TEXT,
    HTML,
    PARTS
} letter_part;

static const char *const files[][PARTS] = {
    [LETTER_TO_USER] = {"mail_subject.txt", "mail.txt", "mail.html"},
    [LETTER_TO_ADMINS] = {"digest_subject.txt", "digest.txt", NULL},
};

gboolean letter_check_templates(template_set *templates, GError **error)
{
    for (size_t kind = 0; kind < G_N_ELEMENTS(files); kind++)
        for (int part = 0; part < PARTS && files[kind][part]; part++)
            if (!template_check(templates, files[kind][part], error))
                return FALSE;
    return TRUE;
}

static char *as_one_line(const char *text)
{
    GString *out = g_string_new(NULL);
    span rest = span_of(text);
    for (span line; span_next(&rest, '\n', &line);) {
        line = span_trim(line);
        if (out->len > 0 && line.length > 0)
            g_string_append_c(out, ' ');
        g_string_append_len(out, line.text, (gssize)line.length);
    }
    g_autofree char *joined = g_string_free(out, FALSE);
    return text_printable(joined);
}

static char *wrapped(const char *text)
{
    GString *out = g_string_new(NULL);
    span rest = span_of(text);
    for (span line; span_next(&rest, '\n', &line) && (rest.text || line.length > 0);) {
        g_autofree char *copy = g_strchomp(span_copy(line));
        gboolean item = g_str_has_prefix(copy, "- ");
        if (g_ascii_isspace(*copy) || strlen(copy) <= TEXT_WIDTH)
            g_string_append_c(g_string_append(out, copy), '\n');
        else
            text_append_wrapped(out, item ? "- " : "", copy + (item ? 2 : 0), TEXT_WIDTH);
    }
    return g_string_free(out, FALSE);
}

letter *letter_new(template_set *templates, letter_kind kind, json_object *view, GError **error)
{
    g_autoptr(letter) words = g_new0(letter, 1);
    g_autofree char *subject = template_render(templates, files[kind][SUBJECT], view, error);
    g_autofree char *text =
        subject ? template_render(templates, files[kind][TEXT], view, error) : NULL;
    if (!text)
        return NULL;
    words->subject = as_one_line(subject);
    words->text = wrapped(text);
    json_object_object_add(view, "title", json_object_new_string(words->subject));
    if (files[kind][HTML]) {
        words->html = template_render(templates, files[kind][HTML], view, error);
        if (!words->html)
            return NULL;
    }
    return g_steal_pointer(&words);
}

void letter_free(letter *words)
{
    if (!words)
        return;
    g_free(words->subject);
    g_free(words->text);
    g_free(words->html);
    g_free(words);
}
