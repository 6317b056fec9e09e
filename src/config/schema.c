#include "config/schema.h"

#include <math.h>

#include "config/yaml_tree.h"
#include "util/error.h"
#include "util/size.h"

#define FIELD(type, target, key) (*(type *)((char *)(target) + (key)->offset))

static gboolean read_section(const config_key *keys, void *target, const char *path,
                             const char *prefix, const yaml_tree *node, GError **error);

static gboolean in_range(const config_key *key, double value)
{
    return value >= key->least && (key->most == 0 || value <= key->most);
}

static gboolean expect_number(const config_key *key, const char *what, GError **error)
{
    if (key->most == 0)
        return error_set(error, "expected %s, %g or more", what, key->least);
    return error_set(error, "expected %s from %g to %g", what, key->least, key->most);
}

static gboolean expect_word(const char *const *words, GError **error)
{
    g_autofree char *list = g_strjoinv(", ", (char **)words + (*words[0] ? 0 : 1));
    return error_set(error, "expected one of %s", list);
}

static char *copy_text(const config_key *key, const char *path, const char *text, GError **error)
{
    if (!*text) {
        error_set(error, "expected some text");
        return NULL;
    }
    if (key->check && !key->check(text, error))
        return NULL;
    if ((key->type != KEY_PATH && key->type != KEY_PATHS) || g_path_is_absolute(text))
        return g_strdup(text);
    g_autofree char *directory = g_path_get_dirname(path);
    return g_build_filename(directory, text, NULL);
}

static gboolean set_scalar(const config_key *key, void *target, const char *path, const char *text,
                           GError **error)
{
    static const char *const booleans[] = {"false", "true", "no", "yes", "off", "on", NULL};
    span value = span_of(text);
    void *field = (char *)target + key->offset;
    int word = 0;
    switch (key->type) {
    case KEY_INTEGER:
        return (span_to_integer(value, G_MAXINT32, field) &&
                in_range(key, (double)*(gint64 *)field)) ||
               expect_number(key, "a whole number", error);
    case KEY_REAL:
        return (span_to_real(value, &FIELD(double, target, key)) &&
                in_range(key, FIELD(double, target, key))) ||
               expect_number(key, "a number", error);
    case KEY_SIZE:
        /* A bare number is MiB to Slurm and bytes to Grid Engine, so it is refused. */
        return (size_parse(value, 1, field) &&
                (*(gint64 *)field == 0 || g_ascii_isalpha(text[value.length - 1]))) ||
               error_set(error, "expected a size with its unit, such as 512M or 4G");
    case KEY_BOOLEAN:
        word = span_find_word(value, booleans);
        FIELD(gboolean, target, key) = word % 2 == 1;
        return word >= 0 || error_set(error, "expected true or false");
    case KEY_WORD:
        word = *text ? span_find_word(value, key->words) : -1;
        FIELD(int, target, key) = MAX(word, 0);
        return word >= 0 || expect_word(key->words, error);
    default:
        g_free(FIELD(char *, target, key));
        FIELD(char *, target, key) = copy_text(key, path, text, error);
        return FIELD(char *, target, key) != NULL;
    }
}

/* Turns "expected ..." into a whole message. Returns FALSE. */
static gboolean locate(const char *path, const char *name, const yaml_tree *node, GError *expected,
                       GError **error)
{
    static const char *const found[] = {"nothing", NULL, "a list", "keys and values"};
    g_return_val_if_fail(expected, FALSE);
    g_autofree char *quoted = g_strdup_printf("\"%.80s\"", node->text);
    error_set(error, "%s:%d: %s: %s, found %s", path, node->line, name, expected->message,
              node->kind == NODE_SCALAR ? quoted : found[node->kind]);
    g_error_free(expected);
    return FALSE;
}

static gboolean read_list(const config_key *key, void *target, const char *path, const char *name,
                          const yaml_tree *node, GError **error)
{
    guint count = node->kind == NODE_LIST ? node->children->len : node->kind != NODE_EMPTY;
    g_strfreev(FIELD(char **, target, key));
    char **list = FIELD(char **, target, key) = count > 0 ? g_new0(char *, count + 1) : NULL;
    for (guint i = 0; i < count; i++) {
        const yaml_tree *item = node->kind == NODE_LIST ? node->children->pdata[i] : node;
        GError *expected = NULL;
        list[i] = copy_text(key, path, item->text, &expected);
        if (!list[i])
            return locate(path, name, item, expected, error);
    }
    return TRUE;
}

/* Checks that node has keys, each a name that is given once. */
static gboolean check_map(const char *path, const char *name, const yaml_tree *node, GError **error)
{
    GError *expected = NULL;
    if (node->kind != NODE_MAP && node->kind != NODE_EMPTY) {
        error_set(&expected, "expected lines of \"key: value\"");
        return locate(path, *name ? name : "top level", node, expected, error);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < node->children->len; i += 2) {
        const yaml_tree *key = node->children->pdata[i];
        if (key->kind != NODE_SCALAR)
            return error_set(error, "%s:%d: expected a name as the key", path, key->line);
        if (!g_hash_table_add(seen, key->text))
            return error_set(error, "%s:%d: \"%.80s\" is given twice", path, key->line, key->text);
    }
    return TRUE;
}

static gboolean read_map(const config_key *key, void *target, const char *path, const char *name,
                         const yaml_tree *node, GError **error)
{
    if (!check_map(path, name, node, error))
        return FALSE;
    for (guint i = 0; i < node->children->len; i += 2) {
        const yaml_tree *item_name = node->children->pdata[i];
        void *item = g_malloc0(key->item_size);
        schema_init(key->keys, item);
        g_hash_table_insert(FIELD(GHashTable *, target, key), g_strdup(item_name->text), item);
        g_autofree char *prefix = g_strdup_printf("%s.%.80s", name, item_name->text);
        if (!read_section(key->keys, item, path, prefix, node->children->pdata[i + 1], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_value(const config_key *key, void *target, const char *path, const char *name,
                           const yaml_tree *node, GError **error)
{
    GError *expected = NULL;
    switch (key->type) {
    case KEY_SECTION:
        return read_section(key->keys, &FIELD(char, target, key), path, name, node, error);
    case KEY_MAP:
        return read_map(key, target, path, name, node, error);
    case KEY_TEXTS:
    case KEY_PATHS:
        return read_list(key, target, path, name, node, error);
    default:
        return set_scalar(key, target, path, node->text, &expected) ||
               locate(path, name, node, expected, error);
    }
}

static gboolean unknown_key(const config_key *keys, const char *path, const char *name, int line,
                            GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const config_key *key = keys; key->name; key++)
        g_string_append_printf(known, "%s%s", key == keys ? "" : ", ", key->name);
    return error_set(error, "%s:%d: unknown key \"%s\"; expected one of %s", path, line, name,
                     known->str);
}

static gboolean read_section(const config_key *keys, void *target, const char *path,
                             const char *prefix, const yaml_tree *node, GError **error)
{
    if (!check_map(path, prefix, node, error))
        return FALSE;
    for (guint i = 0; i < node->children->len; i += 2) {
        const yaml_tree *given = node->children->pdata[i];
        g_autofree char *name =
            g_strdup_printf("%s%s%.80s", prefix, *prefix ? "." : "", given->text);
        const config_key *key = keys;
        while (key->name && strcmp(key->name, given->text) != 0)
            key++;
        if (!key->name)
            return unknown_key(keys, path, name, given->line, error);
        if (!read_value(key, target, path, name, node->children->pdata[i + 1], error))
            return FALSE;
    }
    return TRUE;
}

gboolean schema_read(const config_key *keys, void *target, const char *path, const char *text,
                     size_t length, GError **error)
{
    g_autoptr(yaml_tree) root = yaml_tree_parse(path, text, length, error);
    return root && read_section(keys, target, path, "", root, error);
}

void schema_init(const config_key *keys, void *target)
{
    for (const config_key *key = keys; key->name; key++) {
        if (key->type == KEY_SECTION)
            schema_init(key->keys, &FIELD(char, target, key));
        else if (key->type == KEY_MAP)
            FIELD(GHashTable *, target, key) =
                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        else if (key->fallback && (key->type == KEY_TEXTS || key->type == KEY_PATHS))
            FIELD(char **, target, key) = g_strsplit(key->fallback, " ", -1);
        else if (key->fallback)
            set_scalar(key, target, ".", key->fallback, NULL);
        else if (key->type == KEY_INTEGER || key->type == KEY_SIZE)
            FIELD(gint64, target, key) = UNKNOWN;
        else if (key->type == KEY_REAL)
            FIELD(double, target, key) = NAN;
    }
}

static void clear_map(const config_key *key, GHashTable *map)
{
    GHashTableIter items;
    void *item = NULL;
    g_hash_table_iter_init(&items, map);
    while (g_hash_table_iter_next(&items, NULL, &item))
        schema_clear(key->keys, item);
    g_hash_table_unref(map);
}

void schema_clear(const config_key *keys, void *target)
{
    for (const config_key *key = keys; key->name; key++) {
        if (key->type == KEY_SECTION)
            schema_clear(key->keys, &FIELD(char, target, key));
        else if (key->type == KEY_MAP)
            clear_map(key, FIELD(GHashTable *, target, key));
        else if (key->type == KEY_TEXTS || key->type == KEY_PATHS)
            g_strfreev(FIELD(char **, target, key));
        else if (key->type == KEY_TEXT || key->type == KEY_PATH)
            g_free(FIELD(char *, target, key));
    }
}
