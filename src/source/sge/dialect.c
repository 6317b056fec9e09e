#include "source/sge/dialect.h"

/* A shorter job may have been sampled only as it started. */
#define LEAST_SAMPLED_S 3

static gboolean is_release(span version, const char *release)
{
    size_t length = strlen(release);
    return span_starts_with(version, release) &&
           (version.length == length || !g_ascii_isdigit(version.text[length]));
}

sge_dialect sge_dialect_of_version(span version)
{
    static const char *const wrapping[] = {"6.1u7", "6.2u4", "6.2u5"};
    sge_dialect dialect = {.classic_kind = MEMORY_VIRTUAL};
    g_snprintf(dialect.version, sizeof dialect.version, "%.*s", SPAN_FORMAT(version));
    for (size_t i = 0; i < G_N_ELEMENTS(wrapping); i++)
        if (is_release(version, wrapping[i]))
            dialect.wrap = WRAP_YES;
    /* Univa has an 8.1 too, but its records have more fields. */
    if (span_starts_with(version, "8.1.") && !is_release(version, "8.1.0") &&
        !is_release(version, "8.1.1") && !is_release(version, "8.1.2"))
        dialect.classic_kind = MEMORY_RESIDENT;
    return dialect;
}

/* Libraries and stacks put a virtual size well above the resident one, so where maxvmem often
 * comes down to the largest process's resident peak, it is resident. */
void sge_dialect_sample(sge_dialect *dialect, const sge_record *record)
{
    const sge_usage *usage = &record->usage;
    if (record->form != FORM_CLASSIC || usage->maxvmem_bytes == 0 || usage->ru_maxrss_bytes == 0 ||
        usage->end - usage->start < LEAST_SAMPLED_S)
        return;
    dialect->sampled++;
    dialect->sampled_resident +=
        usage->maxvmem_bytes <= usage->ru_maxrss_bytes + usage->ru_maxrss_bytes / 100;
}

static memory_kind kind_of(const sge_dialect *dialect, sge_form form)
{
    if (form != FORM_CLASSIC)
        return form == FORM_SOGE ? MEMORY_RESIDENT : MEMORY_VIRTUAL;
    if (*dialect->version)
        return dialect->classic_kind;
    return dialect->sampled_resident * 4 > dialect->sampled ? MEMORY_RESIDENT : MEMORY_VIRTUAL;
}

static void state_dialect(const sge_dialect *dialect, const sge_site *site,
                          const sge_record *record)
{
    static const char *const products[] = {"Grid Engine 6.0 or 6.1", "Grid Engine",
                                           "Son of Grid Engine", "Univa or Altair Grid Engine",
                                           "Open Cluster Scheduler"};
    read_log *log = site->request->log;
    gboolean classic = record->form == FORM_CLASSIC;
    if (classic && *dialect->version)
        read_log_version(
            log, "%s %s",
            products[dialect->classic_kind == MEMORY_RESIDENT ? FORM_SOGE : FORM_CLASSIC],
            dialect->version);
    else
        read_log_version(log, "%s", products[record->form]);

    if (classic && !*dialect->version && site->config->maxvmem == MEMORY_UNKNOWN)
        read_log_assume(log,
                        "The records name no Grid Engine version, so maxvmem is taken as %s "
                        "size; gridengine.maxvmem can say otherwise.",
                        memory_kind_words[record->maxvmem_kind]);
    if (record->wrap == WRAP_YES)
        read_log_assume(log,
                        "Grid Engine %s drops multiples of 4 GiB from a process's size. Jobs that "
                        "show signs of it are left out; others may be affected too.",
                        dialect->version);
}

void sge_dialect_apply(sge_dialect *dialect, sge_site *site, sge_record *record)
{
    memory_kind chosen = site->config->maxvmem;
    record->maxvmem_kind = chosen != MEMORY_UNKNOWN ? chosen : kind_of(dialect, record->form);
    record->wrap = WRAP_NO;
    if (record->form <= FORM_CLASSIC && record->maxvmem_kind == MEMORY_VIRTUAL)
        record->wrap = *dialect->version ? dialect->wrap : WRAP_MAYBE;

    /* No store for each record: the parsing threads read what lies beside the dialect. */
    unsigned form_bit = 1U << record->form;
    if (dialect->stated_forms & form_bit)
        return;
    state_dialect(dialect, site, record);
    dialect->stated_forms |= form_bit;
}
