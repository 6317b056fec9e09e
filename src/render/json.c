#include "render/json.h"

#include "util/timestamp.h"

json_object *json_from_text(const char *text)
{
    if (!text || !*text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_object_new_string(valid);
}

json_object *json_from_integer(gint64 value)
{
    return value < 0 ? NULL : json_object_new_int64(value);
}

json_object *json_from_time(gint64 seconds)
{
    return seconds < 0 ? NULL : json_object_new_string(timestamp_label_iso(seconds).text);
}

json_object *json_from_real(double value)
{
    static const column real = {.type = COLUMN_REAL};
    char text[COLUMN_FIGURE_BYTES];
    *column_put_figure(text, &real, (column_value){.real = value}) = '\0';
    return *text ? json_object_new_double_s(value, text) : NULL;
}

json_object *json_from_texts(const GPtrArray *texts)
{
    json_object *array = json_object_new_array();
    for (guint i = 0; i < texts->len; i++)
        json_object_array_add(array, json_from_text(texts->pdata[i]));
    return array;
}

static json_object *json_from_column(const column *definition, const void *record)
{
    column_value value = column_get(definition, record);
    switch (definition->type) {
    case COLUMN_INTEGER:
        return json_from_integer(value.integer);
    case COLUMN_TIME:
        return json_from_time(value.integer);
    case COLUMN_REAL:
        return json_from_real(value.real);
    default:
        if (definition->words == boolean_words)
            return json_object_new_boolean(value.text == boolean_words[TRUE]);
        return json_from_text(value.text);
    }
}

json_object *json_from_record(const column *columns, const void *record)
{
    json_object *object = json_object_new_object();
    for (; columns->name; columns++)
        json_object_object_add(object, columns->name, json_from_column(columns, record));
    return object;
}

static gboolean needs_escapes(const char *text)
{
    for (; *text; text++)
        if (!g_ascii_isprint(*text) || *text == '"' || *text == '\\')
            return TRUE;
    return FALSE;
}

static void append_escaped(GString *out, const char *text)
{
    json_object *string = json_from_text(text);
    g_string_append(out, json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(string);
}

static void append_value(GString *out, const column *definition, const void *record)
{
    column_value value = column_get(definition, record);
    char figure[COLUMN_FIGURE_BYTES];
    const char *text = figure;
    if (column_is_text(definition))
        text = value.text;
    else
        *column_put_figure(figure, definition, value) = '\0';

    if (!text || !*text)
        g_string_append(out, "null");
    else if (definition->type == COLUMN_TEXT && needs_escapes(text))
        append_escaped(out, text);
    else if (text == figure ? definition->type != COLUMN_TIME : definition->words == boolean_words)
        g_string_append(out, text);
    else
        g_string_append_c(g_string_append(g_string_append_c(out, '"'), text), '"');
}

void json_append_record(GString *out, const column *columns, const void *record)
{
    for (const column *each = columns; each->name; each++) {
        g_string_append_c(out, each == columns ? '{' : ',');
        g_string_append_c(out, '"');
        g_string_append(out, each->name);
        g_string_append_c(out, '"');
        g_string_append_c(out, ':');
        append_value(out, each, record);
    }
    g_string_append_c(out, '}');
}

void json_print(FILE *out, json_object *document)
{
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    fprintf(out, "%s\n", json_object_to_json_string_ext(document, style));
    json_object_put(document);
}
