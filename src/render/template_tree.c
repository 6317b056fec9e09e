#include "render/template_tree.h"

#include "util/error.h"
#include "util/span.h"

typedef struct {
    template_tree *tree;
    const char *start;
    const char *at;      /* the first byte that is not in the tree yet */
    const char *counted; /* line is the number of the line that holds this */
    int line;
    guint open[TEMPLATE_DEPTH_LIMIT]; /* the sections that await their end */
    int depth;
} parser;

typedef struct {
    template_tag tag;
    span name;
    const char *first; /* of the text that the tag replaces */
    const char *after;
    span indent;
} token;

static int line_at(parser *state, const char *place)
{
    for (; state->counted < place; state->counted++)
        state->line += *state->counted == '\n';
    return state->line;
}

static gboolean fail(const parser *state, int line, const char *before, span name,
                     const char *after, GError **error)
{
    return error_set(error, "%s:%d: %s%.*s%s", state->tree->path, line, before, SPAN_FORMAT(name),
                     after);
}

static gboolean read_token(parser *state, const char *opening, token *found, GError **error)
{
    static const char marks[] = "{&#^>!/";
    static const template_tag tags[] = {TAG_RAW_VALUE, TAG_RAW_VALUE, TAG_SECTION, TAG_INVERTED,
                                        TAG_PARTIAL,   TAG_COMMENT,   TAG_END};
    const char *inside = opening + 2;
    const char *mark = *inside ? strchr(marks, *inside) : NULL;
    const char *closer = *inside == '{' ? "}}}" : "}}";
    const char *closing = strstr(inside, closer);
    int line = line_at(state, opening);
    if (!closing)
        return fail(state, line, "this tag lacks its ", span_of(closer), "", error);

    inside += mark != NULL;
    *found = (token){mark ? tags[mark - marks] : TAG_VALUE,
                     span_trim((span){inside, (size_t)(closing - inside)}), opening,
                     closing + strlen(closer), span_of("")};
    size_t valid = strcspn(found->name.text, " \t\r\n{}#^<>!/&=$*");
    if (found->tag == TAG_COMMENT || (valid > 0 && valid >= found->name.length))
        return TRUE;
    return fail(state, line, "expected a name in this tag, found \"", found->name, "\"", error);
}

/* A tag that prints nothing itself and has a line of its own takes that line with it. */
static void claim_line(const parser *state, token *found)
{
    const char *first = found->first;
    while (first > state->at && (first[-1] == ' ' || first[-1] == '\t'))
        first--;
    const char *after = found->after + strspn(found->after, " \t");
    after += after[0] == '\r' && after[1] == '\n';
    gboolean alone = (first == state->start || first[-1] == '\n') && (!*after || *after == '\n');
    if (!alone || found->tag == TAG_VALUE || found->tag == TAG_RAW_VALUE)
        return;
    found->indent = (span){first, (size_t)(found->first - first)};
    found->first = first;
    found->after = after + (*after == '\n');
}

static template_node *add_node(parser *state, template_tag tag, span text)
{
    GArray *nodes = state->tree->nodes;
    template_node node = {tag, state->line, span_copy(text), .end = nodes->len + 1};
    g_array_append_val(nodes, node);
    return template_tree_node(state->tree, nodes->len - 1);
}

static void add_text(parser *state, const char *end)
{
    if (end > state->at)
        add_node(state, TAG_TEXT, (span){state->at, (size_t)(end - state->at)});
}

static gboolean close_section(parser *state, span name, GError **error)
{
    if (state->depth == 0)
        return fail(state, state->line, "{{/", name, "}} closes nothing", error);
    template_node *section = template_tree_node(state->tree, state->open[--state->depth]);
    section->end = state->tree->nodes->len;
    return span_equals(name, section->text) ||
           error_set(
               error, "%s:%d: expected {{/%.80s}} for the section on line %d, found {{/%.*s}}",
               state->tree->path, state->line, section->text, section->line, SPAN_FORMAT(name));
}

static gboolean add_token(parser *state, const token *found, GError **error)
{
    if (found->tag == TAG_COMMENT)
        return TRUE;
    if (found->tag == TAG_END)
        return close_section(state, found->name, error);
    if (found->tag == TAG_SECTION || found->tag == TAG_INVERTED) {
        if (state->depth == TEMPLATE_DEPTH_LIMIT)
            return error_set(error, "%s:%d: sections nest more than %d deep", state->tree->path,
                             state->line, TEMPLATE_DEPTH_LIMIT);
        state->open[state->depth++] = state->tree->nodes->len;
    }
    template_node *node = add_node(state, found->tag, found->name);
    node->keys = g_strsplit(span_equals(found->name, ".") ? "" : node->text, ".", -1);
    node->indent = span_copy(found->indent);
    return TRUE;
}

static gboolean parse(parser *state, size_t length, GError **error)
{
    const char *end = NULL;
    if (!g_utf8_validate(state->start, (gssize)length, &end))
        return error_set(error, "%s:%d: expected UTF-8 text", state->tree->path,
                         line_at(state, end));
    for (const char *opening = NULL; (opening = strstr(state->at, "{{"));) {
        token found = {.first = opening, .after = opening};
        if (!read_token(state, opening, &found, error))
            return FALSE;
        claim_line(state, &found);
        add_text(state, found.first);
        state->at = found.after;
        if (!add_token(state, &found, error))
            return FALSE;
    }
    add_text(state, end);
    if (state->depth == 0)
        return TRUE;
    const template_node *section = template_tree_node(state->tree, state->open[state->depth - 1]);
    return fail(state, section->line, "this section lacks its {{/", span_of(section->text), "}}",
                error);
}

static void clear_node(gpointer data)
{
    template_node *node = data;
    g_free(node->text);
    g_strfreev(node->keys);
    g_free(node->indent);
}

template_tree *template_tree_parse(const char *path, const char *text, size_t length,
                                   GError **error)
{
    g_autoptr(template_tree) tree = g_new0(template_tree, 1);
    tree->path = g_strdup(path);
    tree->nodes = g_array_new(FALSE, FALSE, sizeof(template_node));
    g_array_set_clear_func(tree->nodes, clear_node);
    g_autofree char *copy = g_strndup(text, length);
    parser state = {.tree = tree, .start = copy, .at = copy, .counted = copy, .line = 1};
    return parse(&state, length, error) ? g_steal_pointer(&tree) : NULL;
}

void template_tree_free(template_tree *tree)
{
    if (!tree)
        return;
    g_array_unref(tree->nodes);
    g_free(tree->path);
    g_free(tree);
}
