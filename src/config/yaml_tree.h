/* yaml_tree.h - YAML as a tree with line numbers, within fixed limits. */
#ifndef MEMREPORT_YAML_TREE_H
#define MEMREPORT_YAML_TREE_H

#include <glib.h>

#define YAML_DEPTH_LIMIT 16

typedef enum {
    NODE_EMPTY, /* nothing, "~" or "null" */
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP,
} yaml_tree_kind;

typedef struct {
    yaml_tree_kind kind;
    int line;
    char *text;          /* empty unless a scalar */
    GPtrArray *children; /* a list's items, or a map's keys and values in turn */
} yaml_tree;

/* Returns NULL, with an error that starts "path:line: ", for bad syntax, several documents,
 * aliases, or nesting past the limit. */
yaml_tree *yaml_tree_parse(const char *path, const char *text, size_t length, GError **error);

/* Accepts NULL. */
void yaml_tree_free(yaml_tree *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(yaml_tree, yaml_tree_free)

#endif
