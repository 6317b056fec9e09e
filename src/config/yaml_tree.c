#include "config/yaml_tree.h"

#include <yaml.h>

#include "util/error.h"
#include "util/span.h"

typedef struct {
    const char *path;
    yaml_tree *open[YAML_DEPTH_LIMIT + 1]; /* open[0] collects the documents */
    int depth;
} builder;

static yaml_tree *node_new(yaml_tree_kind kind, int line, span text)
{
    yaml_tree *node = g_new(yaml_tree, 1);
    *node = (yaml_tree){kind, line, span_copy(text),
                        g_ptr_array_new_with_free_func((GDestroyNotify)yaml_tree_free)};
    return node;
}

void yaml_tree_free(yaml_tree *node)
{
    if (!node)
        return;
    g_ptr_array_unref(node->children);
    g_free(node->text);
    g_free(node);
}

static yaml_tree *scalar_new(const yaml_event_t *event, int line)
{
    static const char *const nothing[] = {"", "~", "null", NULL};
    span text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    if (event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && span_find_word(text, nothing) >= 0)
        return node_new(NODE_EMPTY, line, span_of(""));
    return node_new(NODE_SCALAR, line, text);
}

static gboolean add_event(builder *tree, const yaml_event_t *event, GError **error)
{
    int line = (int)event->start_mark.line + 1;
    GPtrArray *siblings = tree->open[tree->depth]->children;
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        return siblings->len == 0 ||
               error_set(error, "%s:%d: expected one YAML document", tree->path, line);
    case YAML_ALIAS_EVENT:
        return error_set(error,
                         "%s:%d: aliases are not supported; quote a value that starts with *",
                         tree->path, line);
    case YAML_SCALAR_EVENT:
        g_ptr_array_add(siblings, scalar_new(event, line));
        return TRUE;
    case YAML_SEQUENCE_START_EVENT:
    case YAML_MAPPING_START_EVENT:
        if (tree->depth == YAML_DEPTH_LIMIT)
            return error_set(error, "%s:%d: nested more than %d levels deep", tree->path, line,
                             YAML_DEPTH_LIMIT);
        tree->open[++tree->depth] = node_new(
            event->type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST, line, span_of(""));
        g_ptr_array_add(siblings, tree->open[tree->depth]);
        return TRUE;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        tree->depth--;
        return TRUE;
    default:
        return TRUE;
    }
}

static gboolean syntax_error(const yaml_parser_t *parser, const char *path, span text,
                             GError **error)
{
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        /* An encoding fault has an offset and no mark. */
        for (size_t i = 0; i < MIN(parser->problem_offset, text.length); i++)
            line += text.text[i] == '\n';
        return error_set(error, "%s:%zu: %s; save the file as UTF-8", path, line, parser->problem);
    }
    gboolean tabs = span_contains(text, "\n\t");
    return error_set(error, "%s:%zu: not valid YAML: %s%s", path, line, parser->problem,
                     tabs ? "; indent with spaces, not tabs" : "");
}

yaml_tree *yaml_tree_parse(const char *path, const char *text, size_t length, GError **error)
{
    g_autoptr(yaml_tree) documents = node_new(NODE_LIST, 1, span_of(""));
    builder tree = {.path = path, .open = {documents}};
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);

    gboolean ok = TRUE;
    for (gboolean more = TRUE; ok && more;) {
        yaml_event_t event;
        ok = yaml_parser_parse(&parser, &event)
                 ? add_event(&tree, &event, error)
                 : syntax_error(&parser, path, (span){text, length}, error);
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    if (!ok)
        return NULL;
    if (documents->children->len == 0)
        return node_new(NODE_EMPTY, 1, span_of(""));
    return g_steal_pointer(&documents->children->pdata[0]);
}
