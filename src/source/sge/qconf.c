#include "source/sge/qconf.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "source/cache.h"
#include "util/command.h"
#include "util/error.h"
#include "util/file.h"
#include "util/span.h"
#include "util/units.h"

#define TIMEOUT_S 10
#define ANSWER_LIFE_S (10 * MINUTE_S)
#define FAILURE_LIFE_S MINUTE_S

/* The cached file is the question, one of these, and then the output or the error. */
#define ANSWERED '+'
#define FAILED '-'

static char *run_qconf(const site_config *config, GError **error)
{
    const char *argv[] = {"qconf", "-sc", NULL};
    command_options options = {.argv = argv,
                               .timeout_s = MIN(config->command_timeout_s, TIMEOUT_S)};
    g_autoptr(command) qconf = command_start(&options, error);
    g_autofree char *text = qconf ? command_read_all(qconf, error) : NULL;
    if (text && !*text && *command_complaint(qconf)) {
        error_set(error, "qconf: %s", command_complaint(qconf));
        return NULL;
    }
    return g_steal_pointer(&text);
}

/* Which program would ask which qmaster, or NULL if there is none. */
static char *describe_question(void)
{
    static const char *const variables[] = {"SGE_ROOT", "SGE_CELL", "SGE_QMASTER_PORT"};
    g_autofree char *program = g_find_program_in_path("qconf");
    struct stat status;
    if (!program || stat(program, &status) != 0)
        return NULL;
    GString *question = g_string_new(program);
    g_string_append_printf(question, " %lld.%ld\n", (long long)status.st_ctim.tv_sec,
                           status.st_ctim.tv_nsec);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *value = g_getenv(variables[i]);
        g_string_append_printf(question, "%s=%s\n", variables[i], value ? value : "");
    }
    return g_string_free(question, FALSE);
}

/* Returns the reply with its mark, to g_free, or NULL if there is no fresh one. */
static char *recall(const char *path, const char *question)
{
    struct stat status;
    if (stat(path, &status) != 0 || status.st_uid != geteuid())
        return NULL;
    g_autofree char *text = file_read(path, MIB, NULL, NULL);
    if (!text || !g_str_has_prefix(text, question))
        return NULL;
    const char *reply = text + strlen(question);
    gint64 age_s = time(NULL) - status.st_mtime;
    gint64 life_s = *reply == ANSWERED ? ANSWER_LIFE_S : *reply == FAILED ? FAILURE_LIFE_S : 0;
    return age_s > -life_s && age_s < life_s ? g_strdup(reply) : NULL;
}

static char *ask(const site_config *config)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = run_qconf(config, &error);
    return g_strdup_printf("%c%s", text ? ANSWERED : FAILED, text ? text : error->message);
}

char *sge_qconf_complexes(const site_config *config, GError **error)
{
    g_autofree char *question = config->sge.index ? describe_question() : NULL;
    g_autofree char *folder = cache_folder();
    g_autofree char *path = g_build_filename(folder, "qconf-sc", NULL);
    g_autofree char *reply = question ? recall(path, question) : NULL;
    if (!reply) {
        reply = ask(config);
        g_autofree char *entry = question ? g_strconcat(question, reply, NULL) : NULL;
        if (entry && cache_prepare())
            g_file_set_contents(path, entry, -1, NULL);
    }
    if (*reply == ANSWERED)
        return g_strdup(reply + 1);
    error_set(error, "%s", reply + 1);
    return NULL;
}
