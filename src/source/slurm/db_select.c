#include "source/slurm/db_select.h"

#include "source/slurm/ids.h"
#include "source/slurm/owners.h"
#include "util/label.h"

/* Shares are dealt by job_db_inx modulo a prime, which is even-handed also where ids go up in
 * steps, as on a Galera cluster and from Slurm 24.11. */
#define SHARE_PRIME 1021

static void append_literal(GString *sql, const char *text)
{
    g_string_append(sql, "X'");
    for (; *text; text++)
        g_string_append_printf(sql, "%02x", (unsigned char)*text);
    g_string_append_c(sql, '\'');
}

static void require_text(GString *sql, const char *column, const char *text)
{
    if (!text)
        return;
    g_string_append_printf(sql, " AND CAST(%s AS BINARY) = ", column);
    append_literal(sql, text);
}

static void require_window(GString *sql, const job_query *query)
{
    g_string_append(sql, "(");
    if (query->finished)
        g_string_append_printf(sql, "j.time_end BETWEEN %" G_GINT64_FORMAT " AND %" G_GINT64_FORMAT,
                               MAX(query->since, 1), MAX(query->until, 1) - 1);
    else
        g_string_append(sql, "FALSE");
    g_string_append(sql, query->running ? " OR j.time_end = 0)" : ")");
}

static const char *het_prefix(const db_cluster *cluster)
{
    return cluster->het_jobs ? "het" : "pack";
}

static void require_ids(GString *sql, const db_cluster *cluster, const char *const *ids)
{
    g_autofree char *list = slurm_id_list(ids);
    if (!list)
        g_string_append(sql, " AND FALSE");
    else
        g_string_append_printf(
            sql, " AND (j.id_job IN (%s) OR j.id_array_job IN (%s) OR j.%s_job_id IN (%s))", list,
            list, het_prefix(cluster), list);
}

typedef struct {
    db_selection *selection;
    GString *associations;
    gint64 uid;
    gboolean several_uids;
} user_search;

static void add_association(const db_row *row, void *data)
{
    user_search *search = data;
    gint64 id = db_number(row, 0, G_MAXUINT32);
    g_hash_table_insert(search->selection->users, GUINT_TO_POINTER(id),
                        span_copy(db_field(row, 1)));
    g_string_append_printf(search->associations, ",%" G_GINT64_FORMAT, id);
    for (int column = 2; column <= 3; column++) {
        gint64 uid = db_number(row, column, G_MAXUINT32);
        if (search->uid == UNKNOWN)
            search->uid = uid;
        search->several_uids |= uid != UNKNOWN && uid != search->uid;
    }
}

/* Jobs carry a uid and an association, and only associations carry a name. */
static gboolean require_user(db_selection *selection, db_link *link, GError **error)
{
    const char *user = selection->query->user;
    g_autofree char *lower = g_ascii_strdown(user, -1);
    g_autoptr(GString) names = g_string_new(NULL);
    append_literal(names, user);
    append_literal(g_string_append_c(names, ','), lower);
    const char *index = selection->cluster->indexed ? "FORCE INDEX (association)" : "";
    g_autofree char *sql =
        db_statement("user", selection->cluster, "index", index, "names", names->str, NULL);

    gint64 login_uid = slurm_owner_uid(user);
    g_autoptr(GString) associations = g_string_new("NULL");
    user_search search = {selection, associations, login_uid, FALSE};
    selection->users = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (!db_link_each(link, sql, add_association, &search, error))
        return FALSE;
    selection->knows_user = g_hash_table_size(selection->users) > 0;

    g_autofree char *owned =
        db_statement("owned", selection->cluster, "associations", associations->str, "uid",
                     label_printf("%" G_GINT64_FORMAT, login_uid).text, NULL);
    g_string_append_printf(selection->conditions, "\n%s", owned);
    if (!search.several_uids) {
        g_string_append_printf(selection->conditions, " AND j.id_user = %" G_GINT64_FORMAT,
                               search.uid);
        selection->index = "sacct_def2";
    }
    return TRUE;
}

db_selection *db_selection_new(db_link *link, const db_cluster *cluster, const job_query *query,
                               GError **error)
{
    g_autoptr(db_selection) selection = g_new(db_selection, 1);
    *selection = (db_selection){cluster, query, NULL, g_string_new(NULL), "rollup2", FALSE};
    require_window(selection->conditions, query);
    require_text(selection->conditions, "j.account", query->account);
    require_text(selection->conditions, "j.`partition`", query->partition);
    if (query->job_ids)
        require_ids(selection->conditions, cluster, query->job_ids);

    g_autofree char *sql = db_statement("users", cluster, NULL);
    if (query->user ? !require_user(selection, link, error)
                    : !(selection->users = db_names(link, sql, error)))
        return NULL;
    if (query->job_ids || !cluster->indexed)
        selection->index = NULL;
    return g_steal_pointer(&selection);
}

void db_selection_free(db_selection *selection)
{
    if (!selection)
        return;
    if (selection->users)
        g_hash_table_unref(selection->users);
    g_string_free(selection->conditions, TRUE);
    g_free(selection);
}

char *db_selection_sql(const db_selection *selection, guint share, guint shares)
{
    const db_cluster *cluster = selection->cluster;
    gboolean tres = cluster->tres_usage;
    g_autofree char *usage = db_statement(tres ? "usage" : "usage-17.11", cluster, NULL);
    const char *node = tres ? "s.tres_usage_in_max_nodeid" : "CONCAT('2=', s.max_rss_node)";
    g_autofree char *detail = selection->query->detail
                                  ? db_statement("detail", cluster, "node", node, NULL)
                                  : g_strdup("");
    label index =
        selection->index ? label_printf("FORCE INDEX (%s)", selection->index) : (label){""};
    label dealt = label_printf("j.job_db_inx %% %d %% %u = %u", SHARE_PRIME, shares, share);
    return db_statement("jobs", cluster, "het", het_prefix(cluster), "usage", usage, "detail",
                        detail, "index", index.text, "conditions", selection->conditions->str,
                        "share", dealt.text, NULL);
}
