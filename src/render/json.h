/* json.h - records as JSON. Unknown is null, and text is made valid UTF-8. */
#ifndef MEMREPORT_RENDER_JSON_H
#define MEMREPORT_RENDER_JSON_H

#include <json_object.h>
#include <stdio.h>

#include "model/column.h"

/* Each returns a new reference, or NULL, which json-c treats as null. */
json_object *json_from_text(const char *text);
json_object *json_from_integer(gint64 value);
json_object *json_from_time(gint64 seconds);
json_object *json_from_real(double value);
json_object *json_from_texts(const GPtrArray *texts);
json_object *json_from_record(const column *columns, const void *record);

/* Appends what json_from_record gives, on one line, without building it first. */
void json_append_record(GString *out, const column *columns, const void *record);

/* Prints document, indented and with a final newline, and releases it. */
void json_print(FILE *out, json_object *document);

#endif
