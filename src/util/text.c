#include "util/text.h"

#include "util/span.h"

static gboolean is_shown(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    gboolean direction = (character >= 0x202a && character <= 0x202e) ||
                         (character >= 0x2066 && character <= 0x2069);
    return !direction && type != G_UNICODE_CONTROL && type != G_UNICODE_LINE_SEPARATOR &&
           type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(out, is_shown(character) ? character : '?');
    }
    return g_string_free(out, FALSE);
}

static size_t character_width(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        width += character_width(at);
    return width;
}

char *text_fit(const char *text, size_t width)
{
    g_autofree char *whole = text_printable(text);
    size_t left = text_width(whole);
    if (left <= width || width < 4)
        return g_steal_pointer(&whole);

    /* Names in a pipeline differ at the end, so that gets the larger share. */
    size_t head_width = 0;
    const char *head_end = whole;
    for (; head_width + character_width(head_end) <= (width - 2) / 3;
         head_end = g_utf8_next_char(head_end))
        head_width += character_width(head_end);
    const char *tail = head_end;
    for (left -= head_width; head_width + 2 + left > width; tail = g_utf8_next_char(tail))
        left -= character_width(tail);
    return g_strdup_printf("%.*s..%s", (int)(head_end - whole), whole, tail);
}

void text_append_wrapped(GString *out, const char *lead, const char *text, size_t width)
{
    g_autofree char *printable = text_printable(text);
    g_auto(GStrv) words = g_strsplit(printable, " ", -1);
    size_t indent = text_width(lead);
    size_t used = indent;
    g_string_append(out, lead);
    for (char **word = words; *word; word++) {
        size_t needed = text_width(*word);
        if (word != words && used + 1 + needed > width) {
            g_string_append_printf(out, "\n%*s", (int)indent, "");
            used = indent;
        } else if (word != words) {
            g_string_append_c(out, ' ');
            used++;
        }
        g_string_append(out, *word);
        used += needed;
    }
    g_string_append_c(out, '\n');
}
