/* template_tree.h - the syntax of a Mustache template. */
#ifndef MEMREPORT_TEMPLATE_TREE_H
#define MEMREPORT_TEMPLATE_TREE_H

#include <glib.h>

/* Sections and partials, one inside another. */
#define TEMPLATE_DEPTH_LIMIT 32

typedef enum {
    TAG_TEXT,
    TAG_VALUE,
    TAG_RAW_VALUE,
    TAG_SECTION,
    TAG_INVERTED,
    TAG_PARTIAL,
    TAG_COMMENT,
    TAG_END,
} template_tag;

typedef struct {
    template_tag tag;
    int line;
    char *text;   /* the text itself, or the tag's name */
    char **keys;  /* the name split at its dots; empty for "." */
    char *indent; /* what precedes a partial that has its line to itself */
    guint end;    /* the index of the first node after this one and its content */
} template_node;

typedef struct {
    char *path;
    GArray *nodes; /* template_node, in the order of the text; no comments or ends */
} template_tree;

/* Returns NULL, with an error that starts "path:line: ", for bad syntax or bad UTF-8. */
template_tree *template_tree_parse(const char *path, const char *text, size_t length,
                                   GError **error);

/* Accepts NULL. */
void template_tree_free(template_tree *tree);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(template_tree, template_tree_free)

static inline template_node *template_tree_node(const template_tree *tree, guint index)
{
    return &g_array_index(tree->nodes, template_node, index);
}

#endif
