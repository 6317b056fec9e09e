#include "source/pbs/log_line.h"

#include "util/timestamp.h"

/* The stamp may carry a prefix, as grep leaves "20150327:" before it. */
gboolean pbs_log_line_split(span text, pbs_log_line *line)
{
    span type;
    if (!span_next(&text, ';', &line->stamp) || !span_next(&text, ';', &type) ||
        !span_next(&text, ';', &line->id) || type.length != 1 || !g_ascii_isalpha(type.text[0]))
        return FALSE;
    line->type = type.text[0];
    line->pairs = text;
    return text.text && line->id.length > 0 && memchr(line->stamp.text, ':', line->stamp.length);
}

/* The word of rest that starts at its front. */
static span first_word(span rest)
{
    const char *end = memchr(rest.text, ' ', rest.length);
    return (span){rest.text, end ? (size_t)(end - rest.text) : rest.length};
}

/* OpenPBS quotes a value with spaces. Returns the value without its quotes, and moves word's end
 * past the closing one. */
static span unquote(span value, const char *line_end, span *word)
{
    int quote = value.length > 0 ? value.text[0] : '\0';
    if (quote != '"' && quote != '\'')
        return value;
    for (const char *close = value.text + 1;
         (close = memchr(close, quote, (size_t)(line_end - close))); close++) {
        if (close + 1 == line_end || close[1] == ' ') {
            word->length = (size_t)(close + 1 - word->text);
            return (span){value.text + 1, (size_t)(close - value.text - 1)};
        }
    }
    return value;
}

/* Torque quotes nothing, so a word that is no pair belongs to the value before it. */
static gboolean continues_value(pbs_field field, span word, const char *equals)
{
    return equals ? field == PBS_TASKS && span_starts_with(word, "tasks=")
                  : field == PBS_TASKS || field == PBS_NAME || field == PBS_ACCOUNT;
}

void pbs_log_line_fields(const pbs_log_line *line, pbs_fields *fields)
{
    *fields = (pbs_fields){.id = line->id};
    span rest = span_trim(line->pairs);
    const char *end = rest.text + rest.length;
    pbs_field field = PBS_FIELDS;
    while (rest.length > 0) {
        span word = first_word(rest);
        const char *equals = memchr(word.text, '=', word.length);
        if (continues_value(field, word, equals)) {
            span *value = &fields->value[field];
            if (word.length > 0)
                value->length = (size_t)(word.text + word.length - value->text);
        } else if (equals) {
            span key = {word.text, (size_t)(equals - word.text)};
            span value = unquote(span_after(word, key.length + 1), end, &word);
            field = pbs_field_find(key);
            if (field != PBS_FIELDS && !pbs_has(fields, field))
                fields->value[field] = value;
            else
                field = PBS_FIELDS;
        }
        rest = span_after(rest, MIN(word.length + 1, rest.length));
    }
}

gboolean pbs_log_line_time(const pbs_log_line *line, gint64 *seconds)
{
    const size_t length = strlen("MM/DD/YYYY HH:MM:SS");
    return line->stamp.length >= length &&
           timestamp_parse_scheduler(span_after(line->stamp, line->stamp.length - length), seconds);
}
