#include "source/sge/line.h"

#include "util/file.h"

static gboolean parse_comment(scan_line *line, sge_item *item)
{
    static const char lead[] = "# Version:";
    span text = {line->text, line->length};
    if (!line->complete || !span_starts_with(text, lead))
        return FALSE;
    line->key.kind = LINE_HEADER;
    item->kind = ITEM_VERSION;
    item->text = g_strstrip(line->text + sizeof lead - 1);
    return TRUE;
}

gboolean sge_line_parse(const sge_line_filter *filter, scan_line *line, sge_item *item)
{
    /* Files joined with cat keep their byte order marks. */
    size_t lead = span_starts_with((span){line->text, line->length}, BYTE_ORDER_MARK)
                      ? sizeof BYTE_ORDER_MARK - 1
                      : 0;
    while (lead < line->length && g_ascii_isspace(line->text[lead]))
        lead++;
    line->text += lead;
    line->length -= lead;
    while (line->length > 0 && g_ascii_isspace(line->text[line->length - 1]))
        line->text[--line->length] = '\0';

    if (line->length == 0 || line->text[0] == '#')
        return parse_comment(line, item);
    return line->text[0] == '{' ? sge_json_parse(filter, line, item)
                                : sge_colon_parse(filter, line, item);
}
