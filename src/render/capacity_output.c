#include "render/capacity_output.h"

#include "render/capacity_charts.h"
#include "render/capacity_words.h"
#include "render/json.h"
#include "render/report_text.h"
#include "render/report_view.h"
#include "render/table.h"
#include "render/template.h"
#include "render/terminal.h"

static void print_list(const terminal *screen, const GPtrArray *paragraphs)
{
    for (guint i = 0; i < paragraphs->len; i++)
        terminal_say(screen, TONE_PLAIN, "- ", "%s", (const char *)paragraphs->pdata[i]);
}

static void print_title(const terminal *screen, const char *title)
{
    fputc('\n', screen->out);
    terminal_say(screen, TONE_STRONG, "", "%s", title);
}

static void print_section(const terminal *screen, const capacity_section *section)
{
    g_auto(GStrv) headings = g_new0(char *, section->columns + 1);
    for (guint i = 0; i < section->columns; i++)
        headings[i] = g_ascii_strup(section->headings[i], -1);
    g_autoptr(text_table) table = text_table_new(screen, (const char *const *)headings);
    for (guint i = 0; i < section->cells->len; i += section->columns)
        text_table_add(table, TONE_PLAIN, (const char *const *)&section->cells->pdata[i]);
    print_title(screen, section->title);
    text_table_print(table);
    terminal_say(screen, TONE_PLAIN, "", "%s", section->note->str);
}

void capacity_print_text(FILE *out, const capacity_view *view)
{
    terminal screen = terminal_for(out);
    g_autofree char *heading = capacity_heading(view->report, view->query);
    g_autoptr(GPtrArray) conclusions = capacity_conclusions(view->report);
    g_autoptr(GPtrArray) sections = capacity_sections(view->report, view->most);
    g_autoptr(GPtrArray) assumptions = capacity_assumptions(view->report);
    terminal_say(&screen, TONE_STRONG, "", "%s", heading);
    fputc('\n', out);
    print_list(&screen, conclusions);
    for (guint i = 0; i < sections->len; i++)
        print_section(&screen, sections->pdata[i]);
    print_title(&screen, "Assumptions");
    print_list(&screen, assumptions);
    report_print_log(&screen, view->log);
}

/* The model's assumptions, then the readers'. */
static GPtrArray *all_assumptions(const capacity_view *view)
{
    GPtrArray *assumptions = capacity_assumptions(view->report);
    for (guint i = 0; i < view->log->assumptions->len; i++)
        g_ptr_array_add(assumptions, g_strdup(view->log->assumptions->pdata[i]));
    return assumptions;
}

static json_object *json_from_table(const capacity_report *report, capacity_table table)
{
    g_autoptr(GArray) list = capacity_columns_new(table);
    const column *columns = (const column *)list->data;
    if (table == TABLE_SUMMARY)
        return json_from_record(columns, capacity_summary_of(report));
    json_object *rows = json_object_new_array();
    for (guint i = 0; i < capacity_rows(report, table); i++)
        json_object_array_add(rows, json_from_record(columns, capacity_row(report, table, i)));
    return rows;
}

void capacity_write_json(FILE *out, const capacity_view *view)
{
    g_autoptr(GPtrArray) conclusions = capacity_conclusions(view->report);
    g_autoptr(GPtrArray) assumptions = all_assumptions(view);
    json_object *document = json_object_new_object();
    json_object_object_add(document, "conclusions", json_from_texts(conclusions));
    json_object_object_add(document, "assumptions", json_from_texts(assumptions));
    json_object_object_add(document, "skipped_records", json_from_integer(view->log->skipped));
    for (capacity_table table = 0; table < CAPACITY_TABLES; table++)
        json_object_object_add(document, capacity_table_words[table],
                               json_from_table(view->report, table));
    json_print(out, document);
}

void capacity_write_table(FILE *out, output_format format, const capacity_report *report,
                          capacity_table table)
{
    g_autoptr(GArray) columns = capacity_columns_new(table);
    g_autoptr(table_writer) writer = table_writer_new(out, format, (const column *)columns->data);
    for (guint i = 0; i < capacity_rows(report, table); i++)
        table_writer_add(writer, capacity_row(report, table, i));
    table_writer_finish(writer);
}

static void add_texts(json_object *page, const char *name, const GPtrArray *texts)
{
    json_object *list = view_add_list(page, name);
    for (guint i = 0; i < texts->len; i++)
        view_append(list, texts->pdata[i]);
}

static void add_cell(json_object *cells, const char *heading, const char *text)
{
    json_object *cell = json_object_new_object();
    view_set(cell, "text", text);
    view_set(cell, "style", *heading == '>' ? "number" : *heading == '~' ? "name" : "word");
    json_object_array_add(cells, cell);
}

static json_object *view_of_section(const capacity_view *view, const capacity_section *section)
{
    json_object *result = json_object_new_object();
    view_set(result, "title", section->title);
    view_set(result, "note", section->note->str);
    view_set(result, "table", capacity_table_words[section->source]);
    json_object *cells = view_add_list(result, "headings");
    for (guint i = 0; i < section->columns; i++) {
        const char *heading = section->headings[i];
        add_cell(cells, heading, heading + strspn(heading, ">~"));
    }
    json_object *rows = view_add_list(result, "rows");
    for (guint first = 0; first < section->cells->len; first += section->columns) {
        json_object *row = json_object_new_object();
        cells = view_add_list(row, "cells");
        for (guint i = 0; i < section->columns; i++)
            add_cell(cells, section->headings[i], section->cells->pdata[first + i]);
        json_object_array_add(rows, row);
    }
    capacity_add_charts(result, view->report, section, view->most);
    return result;
}

gboolean capacity_write_html(FILE *out, const capacity_view *view, const site_config *config,
                             GError **error)
{
    g_autoptr(GPtrArray) conclusions = capacity_conclusions(view->report);
    g_autoptr(GPtrArray) sections = capacity_sections(view->report, view->most);
    g_autoptr(GPtrArray) assumptions = all_assumptions(view);
    g_autoptr(json_object) page = json_object_new_object();
    view_take(page, "heading", capacity_heading(view->report, view->query));
    add_texts(page, "conclusions", conclusions);
    add_texts(page, "assumptions", assumptions);
    gint64 skipped = view->log->skipped;
    view_set(page, "skipped", skipped > 0 ? label_plural(skipped, "record").text : "");
    json_object *list = view_add_list(page, "sections");
    for (guint i = 0; i < sections->len; i++)
        json_object_array_add(list, view_of_section(view, sections->pdata[i]));
    return template_print(out, config, "capacity.html", page, error);
}
