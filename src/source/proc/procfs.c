#include "source/proc/procfs.h"

#include <fcntl.h>
#include <unistd.h>

#include "util/label.h"
#include "util/span.h"

/* A status file lists the user's groups, which may be thousands, before the memory. */
#define TEXT_BYTES 65536

#define FLAG_FORKED_WITHOUT_EXEC 0x40

/* The fields of /proc/PID/stat, numbered as in proc(5). */
enum {
    STAT_STATE = 3,
    STAT_PARENT = 4,
    STAT_FLAGS = 9,
    STAT_MINOR_FAULTS = 10,
    STAT_MAJOR_FAULTS = 12,
    STAT_USER_TIME = 14,
    STAT_CHILD_SYSTEM_TIME = 17,
    STAT_THREADS = 20,
};

/* The kernel gives each of these files whole in one read. */
static gboolean read_text(const char *path, char text[TEXT_BYTES])
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FALSE;
    ssize_t count = read(fd, text, TEXT_BYTES - 1);
    close(fd);
    text[MAX(count, 0)] = '\0';
    return count > 0;
}

/* The size after a key such as "\nVmRSS:", or UNKNOWN. */
static gint64 find_size(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? size_times(g_ascii_strtoll(found + strlen(key), NULL, 10), KIB) : UNKNOWN;
}

gboolean procfs_read_stat(int pid, proc_stat *stat)
{
    char text[TEXT_BYTES];
    if (!read_text(label_printf("/proc/%d/stat", pid).text, text))
        return FALSE;
    /* The name may hold spaces and brackets of its own. */
    const char *name = strchr(text, '(');
    char *name_end = strrchr(text, ')');
    if (!name || !name_end || name_end < name || name_end[1] != ' ')
        return FALSE;
    *name_end = '\0';
    g_strlcpy(stat->name, name + 1, sizeof stat->name);
    stat->state = name_end[2];

    gint64 number[STAT_THREADS + 1] = {0};
    span rest = span_of(name_end + 2);
    span word;
    for (int i = STAT_STATE; i <= STAT_THREADS && span_next(&rest, ' ', &word); i++)
        span_to_integer(word, G_MAXINT64 / 4, &number[i]);
    gint64 ticks = 0;
    for (int i = STAT_USER_TIME; i <= STAT_CHILD_SYSTEM_TIME; i++)
        ticks += number[i];
    stat->parent = (int)number[STAT_PARENT];
    stat->forked = (number[STAT_FLAGS] & FLAG_FORKED_WITHOUT_EXEC) != 0;
    stat->threads = number[STAT_THREADS];
    stat->faults = number[STAT_MINOR_FAULTS] + number[STAT_MAJOR_FAULTS];
    stat->cpu_s = (double)ticks / (double)sysconf(_SC_CLK_TCK);
    return TRUE;
}

static gboolean read_status(const char *path, proc_memory *memory)
{
    char text[TEXT_BYTES];
    const char *sizes = read_text(path, text) ? strstr(text, "\nVmPeak:") : NULL;
    if (!sizes)
        return FALSE;
    *memory = (proc_memory){
        .resident_bytes = find_size(sizes, "\nVmRSS:"),
        .anonymous_bytes = find_size(sizes, "\nRssAnon:"),
        .shmem_bytes = find_size(sizes, "\nRssShmem:"),
        .resident_peak_bytes = find_size(sizes, "\nVmHWM:"),
        .virtual_bytes = find_size(sizes, "\nVmSize:"),
        .virtual_peak_bytes = find_size(sizes, "\nVmPeak:"),
    };
    return memory->resident_bytes >= 0;
}

/* Once the main thread has left, only the other threads show the process's memory. */
static gboolean read_status_of_thread(int pid, proc_memory *memory)
{
    g_autoptr(GDir) threads = g_dir_open(label_printf("/proc/%d/task", pid).text, 0, NULL);
    for (const char *id = NULL; threads && (id = g_dir_read_name(threads));)
        if (read_status(label_printf("/proc/%d/task/%s/status", pid, id).text, memory))
            return TRUE;
    return FALSE;
}

gboolean procfs_read_memory(int pid, const proc_stat *stat, proc_memory *memory)
{
    if (stat->state == 'Z')
        return stat->threads > 1 && read_status_of_thread(pid, memory);
    return read_status(label_printf("/proc/%d/status", pid).text, memory);
}

gboolean procfs_read_rollup(int pid, proc_rollup *rollup)
{
    char text[TEXT_BYTES];
    if (!read_text(label_printf("/proc/%d/smaps_rollup", pid).text, text))
        return FALSE;
    *rollup = (proc_rollup){find_size(text, "\nRss:"), find_size(text, "\nAnonymous:"),
                            find_size(text, "\nPss:")};
    return rollup->resident_bytes > 0 && rollup->proportional_bytes >= 0;
}

gint64 procfs_host_shmem_bytes(void)
{
    char text[TEXT_BYTES];
    return read_text("/proc/meminfo", text) ? find_size(text, "\nShmem:") : UNKNOWN;
}
