#include "render/table.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "render/json.h"
#include "util/timestamp.h"

struct table_writer {
    FILE *out;
    output_format format;
    const column *columns;
    gboolean started;
};

table_writer *table_writer_new(FILE *out, output_format format, const column *columns)
{
    table_writer *table = g_new(table_writer, 1);
    *table = (table_writer){out, format, columns, FALSE};
    return table;
}

static void start(table_writer *table)
{
    table->started = TRUE;
    if (table->format == FORMAT_JSON) {
        fputc('[', table->out);
        return;
    }
    for (const column *each = table->columns; each->name; each++)
        fprintf(table->out, "%s%c", each->name, each[1].name ? ',' : '\n');
}

static void write_field(FILE *out, const column *definition, const void *record)
{
    column_value value = column_get(definition, record);
    if (definition->type == COLUMN_INTEGER) {
        if (value.integer >= 0)
            fprintf(out, "%" G_GINT64_FORMAT, value.integer);
    } else if (definition->type == COLUMN_TIME) {
        if (value.integer >= 0)
            fputs(timestamp_label_iso(value.integer).text, out);
    } else if (definition->type == COLUMN_REAL) {
        if (isfinite(value.real))
            fprintf(out, "%.6f", value.real);
    } else if (value.text && strpbrk(value.text, ",\"\r\n")) {
        csv_fwrite(out, value.text, strlen(value.text));
    } else if (value.text) {
        fputs(value.text, out);
    }
}

void table_writer_add(table_writer *table, const void *record)
{
    gboolean first = !table->started;
    if (first)
        start(table);
    if (table->format == FORMAT_JSON) {
        json_object *object = json_from_record(table->columns, record);
        fprintf(table->out, "%s\n%s", first ? "" : ",", json_object_to_json_string(object));
        json_object_put(object);
        return;
    }
    for (const column *each = table->columns; each->name; each++) {
        write_field(table->out, each, record);
        fputc(each[1].name ? ',' : '\n', table->out);
    }
}

void table_writer_finish(table_writer *table)
{
    if (!table->started)
        start(table);
    if (table->format == FORMAT_JSON)
        fputs("\n]\n", table->out);
}

void table_writer_free(table_writer *table)
{
    g_free(table);
}
