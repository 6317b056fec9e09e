#include "render/template.h"

#include <errno.h>
#include <sys/stat.h>

#include "render/template_tree.h"
#include "util/error.h"
#include "util/file.h"
#include "util/resource.h"
#include "util/span.h"
#include "util/units.h"

/* A page for 100,000 users stays far below this many tags and bytes together. */
#define WORK_LIMIT (256 * MIB)
#define WORK_PER_NODE 16

struct template_set {
    char *folder;
    GHashTable *texts; /* from template_set_define, by name */
    GHashTable *trees; /* by name; NULL for a template that does not exist */
};

/* The values that names are looked up in, innermost first. */
typedef struct scope {
    json_object *value;
    const struct scope *outer;
} scope;

typedef struct {
    template_set *set;
    gboolean escape;
    const char *extension;
    GString *out;
    GString *indent;    /* of the partials being included */
    gboolean line_open; /* this line has its indent */
    int depth;
    gint64 work;
} renderer;

template_set *template_set_new(const char *folder)
{
    template_set *set = g_new0(template_set, 1);
    set->folder = g_strdup(folder);
    set->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    set->trees =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)template_tree_free);
    return set;
}

void template_set_free(template_set *set)
{
    if (!set)
        return;
    g_hash_table_unref(set->trees);
    g_hash_table_unref(set->texts);
    g_free(set->folder);
    g_free(set);
}

void template_set_define(template_set *set, const char *name, const char *text)
{
    g_hash_table_insert(set->texts, g_strdup(name), g_strdup(text));
    g_hash_table_remove(set->trees, name);
}

/* Leaves tree alone if the site has no such file. */
static gboolean parse_site_file(const char *folder, const char *name, template_tree **tree,
                                GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    if (stat(folder, &status) != 0)
        return error_errno(error, "cannot read the template folder %s", folder);
    if (lstat(path, &status) != 0 && errno == ENOENT)
        return TRUE;
    size_t length = 0;
    g_autofree char *text = file_read(path, MIB, &length, error);
    *tree = text ? template_tree_parse(path, text, length, error) : NULL;
    return *tree != NULL;
}

/* Sets tree to NULL, and succeeds, if there is no such template. */
static gboolean find_tree(template_set *set, const char *name, template_tree **tree, GError **error)
{
    *tree = NULL;
    if (g_hash_table_lookup_extended(set->trees, name, NULL, (gpointer *)tree))
        return TRUE;
    const char *text = g_hash_table_lookup(set->texts, name);
    if (!text && set->folder && !parse_site_file(set->folder, name, tree, error))
        return FALSE;
    g_autofree char *shipped = g_strconcat("templates/", name, NULL);
    const char *path = text ? name : shipped;
    text = text ? text : resource_text(shipped);
    if (!*tree && text) {
        *tree = template_tree_parse(path, text, strlen(text), error);
        if (!*tree)
            return FALSE;
    }
    g_hash_table_insert(set->trees, g_strdup(name), *tree);
    return TRUE;
}

static const template_tree *require_tree(template_set *set, const char *name, GError **error)
{
    template_tree *tree = NULL;
    if (find_tree(set, name, &tree, error) && !tree)
        error_set(error, "there is no template %s", name);
    return tree;
}

static const char *extension_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot : "";
}

static char *partial_name(const template_node *node, const char *extension)
{
    return g_strconcat(node->text, g_str_has_suffix(node->text, extension) ? "" : extension, NULL);
}

gboolean template_check(template_set *set, const char *name, GError **error)
{
    const template_tree *tree = require_tree(set, name, error);
    if (!tree)
        return FALSE;
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_ptr_array_add(reached, (gpointer)tree);
    for (guint next = 0; next < reached->len; next++) {
        tree = reached->pdata[next];
        for (guint i = 0; i < tree->nodes->len; i++) {
            const template_node *node = template_tree_node(tree, i);
            if (node->tag != TAG_PARTIAL)
                continue;
            g_autofree char *file = partial_name(node, extension_of(name));
            template_tree *partial = NULL;
            if (!find_tree(set, file, &partial, error))
                return FALSE;
            if (!partial)
                return error_set(error, "%s:%d: there is no template %s", tree->path, node->line,
                                 file);
            if (!g_ptr_array_find(reached, partial, NULL))
                g_ptr_array_add(reached, partial);
        }
    }
    return TRUE;
}

static json_object *look_up(const scope *names, char *const *keys)
{
    json_object *value = names->value;
    if (!*keys)
        return value;
    while (names && !json_object_object_get_ex(names->value, *keys, &value))
        names = names->outer;
    for (keys++; value && *keys; keys++)
        json_object_object_get_ex(value, *keys, &value);
    return value;
}

static gboolean is_true(json_object *value)
{
    if (json_object_is_type(value, json_type_array))
        return json_object_array_length(value) > 0;
    return json_object_is_type(value, json_type_object) || json_object_get_boolean(value);
}

static void open_line(renderer *state)
{
    if (!state->line_open)
        g_string_append_len(state->out, state->indent->str, (gssize)state->indent->len);
    state->line_open = TRUE;
}

static void write_text(renderer *state, const char *text)
{
    while (*text) {
        const char *end = state->indent->len > 0 ? strchr(text, '\n') : NULL;
        size_t length = end ? (size_t)(end - text) + 1 : strlen(text);
        open_line(state);
        g_string_append_len(state->out, text, (gssize)length);
        state->line_open = text[length - 1] != '\n';
        text += length;
    }
}

static void write_value(renderer *state, json_object *value, gboolean escape)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    open_line(state);
    for (const char *text = value ? json_object_get_string(value) : ""; *text;) {
        size_t plain = strcspn(text, escape ? special : "");
        g_string_append_len(state->out, text, (gssize)plain);
        text += plain;
        if (*text)
            g_string_append(state->out, entities[strchr(special, *text++) - special]);
    }
}

static gboolean render_nodes(renderer *state, const template_tree *tree, guint first, guint end,
                             const scope *names, GError **error);

static gboolean render_section(renderer *state, const template_tree *tree, guint index,
                               const scope *names, GError **error)
{
    const template_node *node = template_tree_node(tree, index);
    json_object *value = look_up(names, node->keys);
    if (node->tag == TAG_INVERTED)
        return is_true(value) || render_nodes(state, tree, index + 1, node->end, names, error);
    if (!is_true(value))
        return TRUE;
    gboolean list = json_object_is_type(value, json_type_array);
    size_t count = list ? json_object_array_length(value) : 1;
    for (size_t i = 0; i < count; i++) {
        scope inner = {list ? json_object_array_get_idx(value, i) : value, names};
        state->work += WORK_PER_NODE;
        if (!render_nodes(state, tree, index + 1, node->end, &inner, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean render_partial(renderer *state, const template_node *node, const scope *names,
                               GError **error)
{
    g_autofree char *file = partial_name(node, state->extension);
    template_tree *partial = NULL;
    if (!find_tree(state->set, file, &partial, error))
        return FALSE;
    size_t outer_indent = state->indent->len;
    g_string_append(state->indent, node->indent);
    gboolean ok = !partial || render_nodes(state, partial, 0, partial->nodes->len, names, error);
    g_string_truncate(state->indent, outer_indent);
    return ok;
}

static gboolean render_node(renderer *state, const template_tree *tree, guint index,
                            const scope *names, GError **error)
{
    const template_node *node = template_tree_node(tree, index);
    state->work += WORK_PER_NODE;
    if (state->work + (gint64)state->out->len > WORK_LIMIT)
        return error_set(error, "%s:%d: the template repeats itself too often", tree->path,
                         node->line);
    if (node->tag == TAG_TEXT) {
        write_text(state, node->text);
        return TRUE;
    }
    if (node->tag == TAG_VALUE || node->tag == TAG_RAW_VALUE) {
        write_value(state, look_up(names, node->keys), state->escape && node->tag == TAG_VALUE);
        return TRUE;
    }
    if (state->depth == TEMPLATE_DEPTH_LIMIT)
        return error_set(error, "%s:%d: sections and partials nest more than %d deep", tree->path,
                         node->line, TEMPLATE_DEPTH_LIMIT);
    state->depth++;
    gboolean ok = node->tag == TAG_PARTIAL ? render_partial(state, node, names, error)
                                           : render_section(state, tree, index, names, error);
    state->depth--;
    return ok;
}

static gboolean render_nodes(renderer *state, const template_tree *tree, guint first, guint end,
                             const scope *names, GError **error)
{
    for (guint i = first; i < end; i = template_tree_node(tree, i)->end)
        if (!render_node(state, tree, i, names, error))
            return FALSE;
    return TRUE;
}

char *template_render(template_set *set, const char *name, json_object *data, GError **error)
{
    const template_tree *tree = require_tree(set, name, error);
    if (!tree)
        return NULL;
    g_autoptr(GString) indent = g_string_new(NULL);
    renderer state = {.set = set,
                      .escape = g_str_has_suffix(name, ".html"),
                      .extension = extension_of(name),
                      .out = g_string_new(NULL),
                      .indent = indent};
    scope names = {data, NULL};
    gboolean ok = render_nodes(&state, tree, 0, tree->nodes->len, &names, error);
    return g_string_free(state.out, !ok);
}

gboolean template_print(FILE *out, const site_config *config, const char *name, json_object *data,
                        GError **error)
{
    g_autoptr(template_set) set = template_set_new(config->template_dir);
    g_autofree char *text =
        template_check(set, name, error) ? template_render(set, name, data, error) : NULL;
    if (text)
        fputs(text, out);
    return text != NULL;
}
