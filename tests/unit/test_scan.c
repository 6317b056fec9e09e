/* The threaded and indexed scans against a plain read, with blocks small enough that every
 * boundary is met. The log's lines are "KIND TIME ID PADDING". */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "source/scan.h"
#include "source/scan_text.h"
#include "unit.h"

#define LINES 3000
#define BLOCK_BYTES 128

static char *folder;
static char *log_path;
static char *cache_path;
static char *state_path;
static int lines_parsed;

typedef struct {
    GString *taken;
    void (*meanwhile)(void); /* called at the first item */
} taker;

static line_key key_of(span text)
{
    static const char letters[] = " rpuh";
    span words[3];
    line_key key = {text.length == 0 ? LINE_BLANK : LINE_UNPLACED};
    for (size_t i = 0; i < 3; i++)
        if (!span_next(&text, ' ', &words[i]) || words[i].length == 0)
            return key;
    const char *letter = strchr(letters, words[0].text[0]);
    if (letter && *letter && span_to_integer(words[1], G_MAXINT64, &key.time) &&
        span_to_integer(words[2], G_MAXINT64, &key.id))
        key.kind = (line_kind)(letter - letters);
    return key;
}

static gboolean parse(const void *data G_GNUC_UNUSED, scan_line *line, void *item)
{
    __atomic_add_fetch(&lines_parsed, 1, __ATOMIC_RELAXED);
    if (!line->complete)
        return FALSE;
    line->key = key_of((span){line->text, line->length});
    *(char **)item = line->text;
    return scan_range_wants(line->range, &line->key);
}

static void note_line(GString *taken, gint64 number, const char *text)
{
    g_string_append_printf(taken, "%" G_GINT64_FORMAT " %s\n", number, text);
}

static gboolean take(void *data, void *item, gint64 number, GError **error G_GNUC_UNUSED)
{
    taker *into = data;
    if (into->meanwhile)
        into->meanwhile();
    into->meanwhile = NULL;
    note_line(into->taken, number, *(char **)item);
    return TRUE;
}

static const line_format format = {"test", sizeof(char *), parse, take};

static char *scanned(const scan_range *range, scan_options options, void (*meanwhile)(void),
                     GError **error)
{
    g_autoptr(input) in = input_open(log_path, NULL);
    taker into = {g_string_new(NULL), meanwhile};
    options.block_bytes = options.block_bytes ? options.block_bytes : BLOCK_BYTES;
    lines_parsed = 0;
    return g_string_free(into.taken, !scan_input(in, &format, &into, range, &options, NULL, error));
}

/* Written without the scanner, and without scan_range_wants. */
static char *plainly_read(const scan_range *range)
{
    g_autoptr(input) in = input_open(log_path, NULL);
    GString *taken = g_string_new(NULL);
    input_line line;
    while (input_next_line(in, &line, NULL) > 0 && line.complete) {
        line_key key = key_of((span){line.text, line.length});
        gboolean has_id = !range->ids || g_array_index(range->ids, gint64, 0) == key.id;
        gboolean in_time = key.time >= range->since && key.time < range->until;
        gboolean ordinary = key.kind == LINE_UNPLACED ||
                            (key.kind == LINE_RECORD && in_time && has_id) ||
                            (key.kind == LINE_UNTIMED && range->ids && has_id);
        if (key.kind == LINE_HEADER || (key.kind == LINE_PART && in_time && has_id) ||
            (ordinary && !range->parts_only))
            note_line(taken, line.number, line.text);
    }
    return g_string_free(taken, FALSE);
}

static void assert_same_in(const scan_range *range, scan_options options)
{
    g_autofree char *expected = plainly_read(range);
    g_autofree char *found = scanned(range, options, NULL, NULL);
    assert_non_null(found);
    assert_string_equal(found, expected);
}

static const scan_range recent = {LINES - 100, G_MAXINT64};

/* The first scan of each round meets whatever index the last one left. */
static void assert_same(void)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_array_append_val(ids, (gint64){1500});
    const scan_range ranges[] = {recent,
                                 {1000, 1200},
                                 {0, G_MAXINT64},
                                 {0, G_MAXINT64, ids},
                                 {500, 900, .parts_only = TRUE}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        assert_same_in(&ranges[i], (scan_options){.threads = 1 + (gint64)i % 3, .indexed = TRUE});
}

/* In order of time, but for late, untimed and broken lines, and some longer than a block. */
static GString *awkward_log(guint32 seed, int first, int count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new("h 0 0\n");
    for (int id = first; id < first + count; id++) {
        int luck = g_rand_int_range(random, 0, 400);
        int time = luck < 2 ? g_rand_int_range(random, 0, LINES) : id;
        const char *kind = luck == 2   ? "?"
                           : luck == 3 ? "h"
                           : luck < 12 ? "u"
                           : luck < 40 ? "p"
                                       : "r";
        int padding = luck % 97 == 0 ? 5000 : g_rand_int_range(random, 0, 30);
        g_string_append_printf(text, "%s %05d %05d %*s%s", kind, time, id, padding, "",
                               luck % 7 == 0    ? "\r\n"
                               : luck % 11 == 0 ? "\n\n"
                                                : "\n");
    }
    return text;
}

static void write_at(gint64 offset, const char *text, size_t length, int flags)
{
    int fd = open(log_path, O_WRONLY | O_CREAT | flags, 0644);
    assert_int_equal(pwrite(fd, text, length, offset), length);
    close(fd);
}

/* Frees text. */
static void write_log(GString *text, int flags)
{
    write_at(0, text->str, text->len, flags);
    g_string_free(text, TRUE);
}

static void remove_tree(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        remove_tree(child);
    }
    g_remove(path);
}

static int fresh_log(void **state G_GNUC_UNUSED)
{
    remove_tree(folder);
    assert_int_equal(g_mkdir_with_parents(state_path, 0755), 0);
    chmod(folder, 0755);
    write_log(awkward_log(1, 0, LINES), O_TRUNC);
    return 0;
}

static char *only_index(const char *parent, const char *name)
{
    g_autofree char *place = g_build_filename(parent, name, NULL);
    g_autoptr(GDir) listing = g_dir_open(place, 0, NULL);
    assert_non_null(listing);
    char *path = g_build_filename(place, g_dir_read_name(listing), NULL);
    assert_null(g_dir_read_name(listing));
    return path;
}

static gboolean skips_most(scan_options options)
{
    options.indexed = TRUE;
    assert_same_in(&recent, options);
    return lines_parsed < LINES / 4;
}

TEST(any_block_size_and_thread_count)
{
    static const size_t sizes[] = {1, 2, 17, 4096, 4999, 1 << 20};
    write_log(awkward_log(2, 0, 300), O_TRUNC);
    write_at(0, "r 1 1 half", 10, O_APPEND);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        for (gint64 threads = 1; threads <= 5; threads += 2)
            assert_same_in(&(scan_range){0, 200}, (scan_options){threads, .block_bytes = sizes[i]});
}

TEST(a_repeat_reads_only_its_window_also_after_growth)
{
    assert_false(skips_most((scan_options){0}));
    assert_true(skips_most((scan_options){0}));
    g_autoptr(GString) more = awkward_log(3, LINES, 60);
    for (size_t done = 0; done < more->len; done += 301) {
        write_at(0, more->str + done, MIN(301, more->len - done), O_APPEND);
        assert_true(skips_most((scan_options){0}));
    }
    assert_same();
}

TEST(files_joined_in_the_wrong_order)
{
    write_log(awkward_log(4, 2000, 1000), O_TRUNC);
    write_log(awkward_log(5, 0, 1000), O_APPEND);
    assert_same();
    write_log(awkward_log(6, 1000, 1000), O_APPEND);
    assert_same();
}

TEST(rewritten_in_place)
{
    assert_same();
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(log_path, &text, NULL, NULL));
    /* One time changes, far from any sample, and the modification time is put back. */
    struct stat before;
    assert_int_equal(stat(log_path, &before), 0);
    g_usleep(20000);
    write_at(strstr(text, " 00777 00777") - text, " 02999", 6, 0);
    utimensat(AT_FDCWD, log_path, (struct timespec[]){before.st_atim, before.st_mtim}, 0);
    assert_same();

    /* The same start, and then longer, shorter and longer again. */
    static const int counts[] = {LINES + 500, LINES - 500, LINES};
    for (guint32 i = 0; i < G_N_ELEMENTS(counts); i++) {
        write_log(awkward_log(1, 0, 200), O_TRUNC);
        write_log(awkward_log(7 + i, 200, counts[i]), O_APPEND);
        assert_same();
    }
}

TEST(a_damaged_index_is_rebuilt)
{
    assert_same();
    g_autofree char *path = only_index(cache_path, "memreport");
    g_autofree char *bytes = NULL;
    gsize length = 0;
    assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    for (gsize place = 0; place < length; place += place < 64 ? 4 : length / 5) {
        bytes[place] ^= 0x40;
        assert_true(g_file_set_contents(path, bytes, (gssize)length, NULL));
        assert_false(skips_most((scan_options){0}));
        bytes[place] ^= 0x40;
    }
    assert_int_equal(truncate(path, (off_t)length - 40), 0);
    assert_false(skips_most((scan_options){0}));
    assert_true(skips_most((scan_options){0}));
    chmod(path, 0666);
    assert_false(skips_most((scan_options){0}));
}

TEST(an_unwritable_index_costs_only_time)
{
    assert_true(g_file_set_contents(cache_path, "not a folder", -1, NULL));
    assert_same();
    assert_false(skips_most((scan_options){0}));
}

TEST(a_published_index_is_as_private_as_its_file)
{
    struct stat status;
    assert_false(skips_most((scan_options){.state_dir = state_path, .publish = TRUE}));
    assert_true(skips_most((scan_options){.state_dir = state_path}));
    assert_false(g_file_test(cache_path, G_FILE_TEST_EXISTS));
    g_autofree char *path = only_index(state_path, "index");

    const char *closed[] = {log_path, folder};
    for (size_t i = 0; i < G_N_ELEMENTS(closed); i++) {
        chmod(log_path, 0644);
        chmod(closed[i], 0750);
        write_at(0, "\n", 1, O_APPEND);
        skips_most((scan_options){.state_dir = state_path, .publish = TRUE});
        assert_int_equal(stat(path, &status), 0);
        assert_int_equal(status.st_mode & 0777, 0600);
    }
}

TEST(a_compressed_file_is_read_whole_or_not_at_all)
{
    gzFile out = gzopen(log_path, "w");
    for (int id = 0; id < LINES; id++)
        gzprintf(out, "r %d %d\n", id, id);
    gzclose(out);
    assert_same_in(&recent, (scan_options){3, TRUE});
    assert_same_in(&(scan_range){LINES, G_MAXINT64}, (scan_options){3, TRUE});
    assert_int_equal(lines_parsed, 0);

    out = gzopen(log_path, "a");
    gzprintf(out, "r %d 1\n", LINES);
    gzclose(out);
    assert_same_in(&(scan_range){LINES, G_MAXINT64}, (scan_options){3, TRUE});
    assert_int_equal(lines_parsed, LINES + 1);
}

static void cut(void)
{
    assert_int_equal(truncate(log_path, 1000), 0);
}

static void cut_and_refill(void)
{
    write_log(awkward_log(9, 0, 2 * LINES), O_TRUNC);
}

static void rotate(void)
{
    write_log(awkward_log(9, LINES, 10), O_APPEND);
    g_autofree char *old = g_strconcat(log_path, ".0", NULL);
    assert_int_equal(rename(log_path, old), 0);
    write_log(awkward_log(9, 0, LINES), O_TRUNC);
}

TEST(changes_during_a_read)
{
    void (*const harmful[])(void) = {cut, cut_and_refill};
    for (size_t i = 0; i < G_N_ELEMENTS(harmful); i++) {
        g_autoptr(GError) error = NULL;
        fresh_log(NULL);
        assert_null(scanned(&recent, (scan_options){3, TRUE}, harmful[i], &error));
        assert_contains(error->message, "was cut or rewritten while it was read");
        assert_false(g_file_test(cache_path, G_FILE_TEST_EXISTS));
    }
    g_autofree char *expected = plainly_read(&recent);
    g_autofree char *found = scanned(&recent, (scan_options){3, TRUE}, rotate, NULL);
    assert_string_equal(found, expected);
    assert_same();
}

TEST(the_line_limit)
{
    g_autofree char *line = g_strnfill(INPUT_LINE_LIMIT_BYTES, 'x');
    write_at(0, "r 1 1\n", 6, O_TRUNC);
    write_at(0, line, INPUT_LINE_LIMIT_BYTES, O_APPEND);
    write_at(0, "\r\nr 2 2\nx", 9, O_APPEND);
    scan_options options = {2, .block_bytes = 256 * KIB};
    assert_same_in(&recent, options);

    g_autoptr(GError) error = NULL;
    write_at(0, line, INPUT_LINE_LIMIT_BYTES, O_APPEND);
    assert_null(scanned(&recent, options, NULL, &error));
    assert_contains(error->message, "log:4: the line is longer than the limit of 1 MiB");
}

TEST(words_agree_with_bytes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        char text[SCAN_PADDING_BYTES];
        guint64 colons = 0;
        for (size_t i = 0; i < sizeof text; i++) {
            gboolean odd = g_rand_int_range(random, 0, 20) == 0;
            text[i] =
                (char)(odd ? g_rand_int(random) : (guint32)g_rand_int_range(random, '0', ':' + 1));
            colons |= (guint64)(text[i] == ':') << i;
        }
        assert_int_equal(scan_find_bits(text, ':'), colons);
        span digits = {text, (size_t)round % 17};
        gint64 fast = 0;
        gint64 slow = 0;
        gboolean ok = span_to_integer(digits, G_MAXINT64, &slow);
        assert_int_equal(scan_digits(digits, &fast), ok);
        assert_true(!ok || fast == slow);
    }
}

#define WITH_LOG(test) cmocka_unit_test_setup(test, fresh_log)

int main(void)
{
    folder = g_dir_make_tmp("memreport-scan-XXXXXX", NULL);
    log_path = g_build_filename(folder, "log", NULL);
    cache_path = g_build_filename(folder, "cache", NULL);
    state_path = g_build_filename(folder, "state", NULL);
    g_setenv("XDG_CACHE_HOME", cache_path, TRUE);
    const struct CMUnitTest tests[] = {
        WITH_LOG(any_block_size_and_thread_count),
        WITH_LOG(a_repeat_reads_only_its_window_also_after_growth),
        WITH_LOG(files_joined_in_the_wrong_order),
        WITH_LOG(rewritten_in_place),
        WITH_LOG(a_damaged_index_is_rebuilt),
        WITH_LOG(an_unwritable_index_costs_only_time),
        WITH_LOG(a_published_index_is_as_private_as_its_file),
        WITH_LOG(a_compressed_file_is_read_whole_or_not_at_all),
        WITH_LOG(changes_during_a_read),
        WITH_LOG(the_line_limit),
        cmocka_unit_test(words_agree_with_bytes),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    remove_tree(folder);
    return failures;
}
