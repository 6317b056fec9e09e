#include "source/scan_index.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "source/cache.h"

/* Also tells another byte order from ours. */
#define MAGIC G_GUINT64_CONSTANT(0x6d656d7265700001)
#define SUFFIX ".index"
#define DRAFT_PREFIX ".draft-"

/* Bounds the life of an edit that the stamp cannot see. */
#define LIFE_S (7 * DAY_S)

/* The nightly run renews its indexes before they expire for everyone else. */
#define PUBLISHED_LIFE_S (LIFE_S - 2 * DAY_S)

#define CLOCK_GRAIN_S 2

/* The summaries follow. */
typedef struct {
    guint64 magic;
    file_stamp stamp;
    gint64 built;
    guint32 count;
    guint32 crc; /* of all that precedes it, and of the summaries */
} index_header;

static guint32 checksum(const index_header *header, const GArray *blocks)
{
    uLong crc = crc32(0, (const Bytef *)header, offsetof(index_header, crc));
    if (blocks->len > 0)
        crc = crc32(crc, (const Bytef *)blocks->data, blocks->len * (uInt)sizeof(block_summary));
    return (guint32)crc;
}

/* Follows the file through renames, and is the same on every host that mounts it. */
static char *index_path(const char *folder, const index_subject *subject)
{
    return g_strdup_printf("%s/%s-%zx-%" G_GINT64_MODIFIER "x-%08x" SUFFIX, folder, subject->format,
                           subject->block_bytes, subject->stamp.inode, subject->stamp.head_crc);
}

static uid_t owner_of(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 ? status.st_uid : 0;
}

static char *shared_folder(const scan_options *options)
{
    return options->state_dir ? g_build_filename(options->state_dir, "index", NULL) : NULL;
}

static gboolean publishes(const scan_options *options)
{
    return options->publish && options->state_dir && access(options->state_dir, W_OK) == 0 &&
           owner_of(options->state_dir) == geteuid();
}

/* Returns the summaries, or NULL unless the index is whole and only trusted users could have
 * written it. */
static GArray *read_index(int fd, uid_t keeper, index_header *header)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || (status.st_mode & (S_IWGRP | S_IWOTH)) ||
        (status.st_uid != 0 && status.st_uid != keeper) ||
        read(fd, header, sizeof *header) != sizeof *header || header->magic != MAGIC)
        return NULL;
    size_t bytes = header->count * sizeof(block_summary);
    if ((size_t)status.st_size != sizeof *header + bytes)
        return NULL;
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(block_summary));
    g_array_set_size(blocks, header->count);
    if (read(fd, blocks->data, bytes) != (gssize)bytes || checksum(header, blocks) != header->crc)
        return NULL;
    return g_steal_pointer(&blocks);
}

static GArray *open_index(const char *folder, const index_subject *subject, uid_t keeper,
                          index_header *header)
{
    g_autofree char *path = folder ? index_path(folder, subject) : NULL;
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0)
        return NULL;
    g_autoptr(GArray) blocks = read_index(fd, keeper, header);
    close(fd);
    gint64 now = time(NULL);
    gint64 life_s = publishes(subject->options) ? PUBLISHED_LIFE_S : LIFE_S;
    return header->built >= now - life_s && header->built <= now + HOUR_S ? g_steal_pointer(&blocks)
                                                                          : NULL;
}

/* Some file systems keep only whole seconds, and so hide a change soon after the last. */
static gboolean is_untouched(const index_header *header, const file_stamp *now)
{
    return file_stamp_untouched(&header->stamp, now) &&
           now->changed_ns / 1000000000 + CLOCK_GRAIN_S < header->built;
}

static gboolean still_holds(const index_header *header, const index_subject *subject)
{
    const file_stamp *before = &header->stamp;
    const file_stamp *now = &subject->stamp;
    if (now->bytes > before->bytes)
        return subject->block_bytes > 0 && file_stamp_continues(subject->fd, before);
    /* A compressed file ends in a checksum of its content, and rotation renames it often. */
    return now->bytes == before->bytes && now->sample_crc == before->sample_crc &&
           now->modified_ns == before->modified_ns &&
           (subject->compressed || now->changed_ns == before->changed_ns);
}

static gboolean is_newer(const index_header *one, const index_header *other)
{
    return one->stamp.changed_ns == other->stamp.changed_ns
               ? one->built > other->built
               : one->stamp.changed_ns > other->stamp.changed_ns;
}

void scan_index_load(scan_index *index, index_subject *subject)
{
    const scan_options *options = subject->options;
    g_autofree char *shared_place = shared_folder(options);
    g_autofree char *own_place = cache_folder();
    index_header shared_header = {0};
    index_header own_header = {0};
    g_autoptr(GArray) shared =
        open_index(shared_place, subject, owner_of(options->state_dir), &shared_header);
    g_autoptr(GArray) own =
        publishes(options) ? NULL : open_index(own_place, subject, geteuid(), &own_header);

    /* Only the newer is asked: it may know of a rewrite that the older would take for growth. */
    gboolean use_own = own && (!shared || is_newer(&own_header, &shared_header));
    const index_header *header = use_own ? &own_header : &shared_header;
    GArray *blocks = use_own ? own : shared;
    if (blocks && is_untouched(header, &subject->stamp))
        subject->stamp.sample_crc = header->stamp.sample_crc;
    else
        file_stamp_sample(subject->fd, &subject->stamp);
    if (blocks && still_holds(header, subject))
        *index = (scan_index){g_array_ref(blocks), header->built,
                              memcmp(&header->stamp, &subject->stamp, sizeof(file_stamp)) == 0};
    else
        *index = (scan_index){g_array_new(FALSE, FALSE, sizeof(block_summary)), time(NULL)};
}

static gboolean others_may(const char *path, mode_t rights)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & rights) == rights;
}

/* Whether everybody can reach and read the file, so that its index tells them nothing new. */
static gboolean is_public(const char *name)
{
    g_autofree char *path = realpath(name, NULL);
    if (!path || !others_may(path, S_IRGRP | S_IROTH))
        return FALSE;
    for (char *slash = strrchr(path, '/'); slash && slash != path; slash = strrchr(path, '/')) {
        *slash = '\0';
        if (!others_may(path, S_IXGRP | S_IXOTH))
            return FALSE;
    }
    return TRUE;
}

/* An index past its life is never used again. */
static void remove_expired(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    const char *name = NULL;
    while (listing && (name = g_dir_read_name(listing))) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if ((g_str_has_suffix(name, SUFFIX) || g_str_has_prefix(name, DRAFT_PREFIX)) &&
            lstat(path, &status) == 0 && status.st_mtime < time(NULL) - LIFE_S)
            unlink(path);
    }
}

/* Not synced, unlike util/output.h: the checksum finds what a crash leaves. */
static void write_index(const char *folder, const scan_index *index, const index_subject *subject,
                        mode_t mode)
{
    index_header header = {MAGIC, subject->stamp, index->built, index->blocks->len};
    header.crc = checksum(&header, index->blocks);
    g_autofree char *draft = g_build_filename(folder, DRAFT_PREFIX "XXXXXX", NULL);
    g_autofree char *path = index_path(folder, subject);
    int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (fd < 0)
        return;
    size_t bytes = header.count * sizeof(block_summary);
    gboolean written = write(fd, &header, sizeof header) == sizeof header &&
                       write(fd, index->blocks->data, bytes) == (gssize)bytes &&
                       fchmod(fd, mode) == 0;
    if (close(fd) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);
}

void scan_index_save(const scan_index *index, const index_subject *subject)
{
    static gboolean tidied; /* once a run: a site may have thousands of daily files */
    gboolean shared = publishes(subject->options);
    g_autofree char *folder = shared ? shared_folder(subject->options) : cache_folder();
    /* Others may open an index by its name, which needs the file's content, but not list them. */
    if (shared && mkdir(folder, 0700) == 0)
        chmod(folder, 0711);
    if (!shared && !cache_prepare())
        return;
    write_index(folder, index, subject, shared && is_public(subject->path) ? 0644 : 0600);
    if (!tidied)
        remove_expired(folder);
    tidied = TRUE;
}
