#include "source/proc/family.h"

#include <dirent.h>
#include <unistd.h>

#include "util/error.h"
#include "util/span.h"

/* A child of vfork or posix_spawn touches fewer pages than this before its exec. */
#define BORROWER_FAULTS 64

/* Every process on the host. Not all kernels list a process's children, so /proc is listed
 * instead, and each newcomer's parent is read once. */
typedef struct {
    ino_t inode; /* changes when the pid is reused */
    guint listing;
    gboolean placed;
    family_member *member; /* NULL for a stranger */
} neighbour;

struct family {
    DIR *proc;
    int self;
    int excluded;
    guint listing;
    GHashTable *neighbours; /* by pid */
    GPtrArray *members;
};

static neighbour *find_neighbour(const family *all, int pid)
{
    return g_hash_table_lookup(all->neighbours, GINT_TO_POINTER(pid));
}

static gboolean has_left(gpointer pid, gpointer value, gpointer data)
{
    (void)pid;
    const neighbour *each = value;
    return !each->member && each->listing != ((const family *)data)->listing;
}

/* Returns the pids that are not yet placed in or out of the family. */
static GArray *list_newcomers(family *all)
{
    GArray *newcomers = g_array_new(FALSE, FALSE, sizeof(int));
    guint listed = 0;
    all->listing++;
    rewinddir(all->proc);
    for (const struct dirent *entry = NULL; (entry = readdir(all->proc));) {
        gint64 number = 0;
        if (!span_to_integer(span_of(entry->d_name), G_MAXINT, &number))
            continue;
        int pid = (int)number;
        neighbour *each = find_neighbour(all, pid);
        if (!each)
            g_hash_table_insert(all->neighbours, GINT_TO_POINTER(pid), each = g_new0(neighbour, 1));
        if (!each->member && each->inode != entry->d_ino)
            each->placed = FALSE;
        each->inode = entry->d_ino;
        each->listing = all->listing;
        if (!each->placed)
            g_array_append_val(newcomers, pid);
        listed++;
    }
    if (listed < g_hash_table_size(all->neighbours))
        g_hash_table_foreach_remove(all->neighbours, has_left, all);
    return newcomers;
}

/* One whose parent is not placed yet, as when pids wrap, waits for the next refresh. */
static void place(family *all, int pid)
{
    proc_stat stat;
    if (!procfs_read_stat(pid, &stat))
        return;
    neighbour *each = find_neighbour(all, pid);
    const neighbour *parent = find_neighbour(all, stat.parent);
    each->placed = stat.parent == all->self || stat.parent == 0 || (parent && parent->placed);
    if (pid == all->excluded || !(stat.parent == all->self || (parent && parent->member)))
        return;
    each->member = g_new(family_member, 1);
    *each->member = (family_member){.pid = pid};
    g_ptr_array_add(all->members, each->member);
}

family *family_new(GError **error)
{
    proc_stat own;
    DIR *proc = procfs_read_stat(getpid(), &own) ? opendir("/proc") : NULL;
    if (!proc) {
        error_errno(error, "cannot read /proc");
        return NULL;
    }
    family *all = g_new(family, 1);
    *all = (family){.proc = proc,
                    .self = getpid(),
                    .neighbours = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                    .members = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GArray) everyone = list_newcomers(all);
    for (guint i = 0; i < everyone->len; i++)
        find_neighbour(all, g_array_index(everyone, int, i))->placed = TRUE;
    return all;
}

void family_exclude(family *all, int pid)
{
    all->excluded = pid;
}

gboolean family_is_stranger(const family *all, int pid)
{
    const neighbour *each = find_neighbour(all, pid);
    return pid == all->excluded || (each && each->placed && !each->member);
}

/* Until its exec, a child of vfork shows all of its parent's memory as its own. A child of fork
 * differs, because it starts without the parent's file pages. */
static gboolean borrows_memory(const family *all, const family_member *member)
{
    const family_member *parent = family_find(all, member->stat.parent);
    return member->stat.forked && member->stat.faults < BORROWER_FAULTS && parent &&
           proc_mapped_bytes(&parent->now) == proc_mapped_bytes(&member->now);
}

static void read_member(const family *all, family_member *member)
{
    gboolean was_forked = member->stat.forked;
    member->before = member->now;
    member->gone = !procfs_read_stat(member->pid, &member->stat);
    if (member->gone || !procfs_read_memory(member->pid, &member->stat, &member->now) ||
        borrows_memory(all, member)) {
        member->now = (proc_memory){0};
        member->fresh = FALSE;
        return;
    }
    member->fresh = member->before.resident_bytes == 0 || was_forked != member->stat.forked;
    member->growth_bytes = MAX(member->now.resident_bytes - member->before.resident_bytes, 0);
}

/* Keeps the order, in which parents come before their children. */
static void drop_the_gone(family *all)
{
    for (guint i = all->members->len; i-- > 0;) {
        const family_member *member = all->members->pdata[i];
        if (member->gone) {
            g_hash_table_remove(all->neighbours, GINT_TO_POINTER(member->pid));
            g_ptr_array_remove_index(all->members, i);
        }
    }
}

void family_refresh(family *all)
{
    drop_the_gone(all);
    g_autoptr(GArray) newcomers = list_newcomers(all);
    for (guint i = 0; i < newcomers->len; i++)
        place(all, g_array_index(newcomers, int, i));
    for (guint i = 0; i < all->members->len; i++)
        read_member(all, all->members->pdata[i]);
}

const GPtrArray *family_members(const family *all)
{
    return all->members;
}

const family_member *family_find(const family *all, int pid)
{
    const neighbour *each = find_neighbour(all, pid);
    return each ? each->member : NULL;
}

void family_free(family *all)
{
    if (!all)
        return;
    closedir(all->proc);
    g_hash_table_unref(all->neighbours);
    g_ptr_array_unref(all->members);
    g_free(all);
}
