#include "util/mailbox.h"

#include "util/span.h"
#include "util/text.h"

#define ADDRESS_LIMIT_BYTES 254

/* Words of letters, digits and marks, joined by single dots. */
static gboolean is_dotted(span text, const char *marks)
{
    for (span word; span_next(&text, '.', &word);) {
        if (word.length == 0)
            return FALSE;
        for (size_t i = 0; i < word.length; i++)
            if (!g_ascii_isalnum(word.text[i]) && !strchr(marks, word.text[i]))
                return FALSE;
    }
    return TRUE;
}

gboolean mailbox_is_address(const char *text)
{
    const char *at = strchr(text, '@');
    return at && *text != '-' && strlen(text) <= ADDRESS_LIMIT_BYTES &&
           is_dotted((span){text, (size_t)(at - text)}, "_-+'=") && is_dotted(span_of(at + 1), "-");
}

char *mailbox_address(const char *text)
{
    const char *open = strchr(text, '<');
    g_autofree char *address = open && g_str_has_suffix(text, ">")
                                   ? g_strndup(open + 1, strlen(open) - 2)
                                   : g_strdup(text);
    return mailbox_is_address(address) ? g_steal_pointer(&address) : NULL;
}

char *mailbox_name(const char *text)
{
    const char *open = strchr(text, '<');
    g_autofree char *name = g_strndup(text, open ? (size_t)(open - text) : 0);
    return text_printable(g_strstrip(g_strdelimit(name, "\"", ' ')));
}
