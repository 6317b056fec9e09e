#include "source/pbs/fields.h"

#define SLOT_BITS 10
#define SLOTS (1U << SLOT_BITS)

typedef struct {
    span key;
    pbs_field field;
} field_key;

#define KEY(text, field)                                                                           \
    {                                                                                              \
        {text, sizeof(text) - 1}, field                                                            \
    }

/* A field's key in the accounting log comes before its keys in qstat -f. */
static const field_key keys[] = {
    KEY("user", PBS_USER),
    KEY("euser", PBS_USER),
    KEY("Job_Owner", PBS_OWNER),
    KEY("account", PBS_ACCOUNT),
    KEY("Account_Name", PBS_ACCOUNT),
    KEY("project", PBS_PROJECT),
    KEY("jobname", PBS_NAME),
    KEY("Job_Name", PBS_NAME),
    KEY("queue", PBS_QUEUE),
    KEY("server", PBS_SERVER),
    KEY("job_state", PBS_STATE),
    KEY("Exit_status", PBS_EXIT_STATUS),
    KEY("ctime", PBS_CREATED),
    KEY("start", PBS_START),
    KEY("stime", PBS_START),
    KEY("start_time", PBS_START),
    KEY("end", PBS_END),
    KEY("obittime", PBS_END),
    KEY("comp_time", PBS_END),
    KEY("mtime", PBS_MODIFIED),
    KEY("exec_host", PBS_EXEC_HOST),
    KEY("Resource_List.mem", PBS_MEM),
    KEY("Resource_List.pmem", PBS_PMEM),
    KEY("Resource_List.vmem", PBS_VMEM),
    KEY("Resource_List.pvmem", PBS_PVMEM),
    KEY("Resource_List.select", PBS_SELECT),
    KEY("Resource_Request_2.0", PBS_TASKS),
    KEY("Resource_List.nodes", PBS_NODES),
    KEY("Resource_List.place", PBS_PLACE),
    KEY("Resource_List.nodect", PBS_NODECT),
    KEY("Resource_List.ncpus", PBS_NCPUS),
    KEY("Resource_List.procs", PBS_PROCS),
    KEY("Resource_List.ngpus", PBS_NGPUS),
    KEY("Resource_List.walltime", PBS_WALLTIME),
    KEY("resources_used.mem", PBS_USED_MEM),
    KEY("resources_used.vmem", PBS_USED_VMEM),
    KEY("resources_used.cput", PBS_USED_CPUT),
    KEY("resources_used.walltime", PBS_USED_WALLTIME),
    KEY("exec_vnode", PBS_PRO_MARK),
    KEY("run_count", PBS_PRO_MARK),
    KEY("owner", PBS_TORQUE_MARK),
    KEY("start_count", PBS_TORQUE_MARK),
    KEY("total_execution_slots", PBS_TORQUE_MARK),
    KEY("Resource_List.neednodes", PBS_TORQUE_MARK),
};

/* Open addressing. A log has some thirty keys a record, so finding them is its main cost. */
static const field_key *slots[SLOTS];

/* Keys differ most at their ends. Bit 5 is the letter case. */
static size_t first_slot(span key)
{
    const unsigned char *bytes = (const unsigned char *)key.text;
    const unsigned char *last = bytes + key.length - 1;
    guint32 sample = (guint32)(*bytes << 16 | *(last - MIN(key.length - 1, 3)) << 8 | *last);
    return (((sample | 0x202020U) ^ (guint32)key.length << 24) * 2654435761U) >> (32 - SLOT_BITS);
}

static void fill_slots(void)
{
    static gsize filled;
    if (!g_once_init_enter(&filled))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        size_t slot = first_slot(keys[i].key);
        while (slots[slot])
            slot = (slot + 1) % SLOTS;
        slots[slot] = &keys[i];
    }
    g_once_init_leave(&filled, 1);
}

pbs_field pbs_field_find(span key)
{
    if (key.length == 0)
        return PBS_FIELDS;
    fill_slots();
    for (size_t slot = first_slot(key); slots[slot]; slot = (slot + 1) % SLOTS) {
        span known = slots[slot]->key;
        if (known.length == key.length && (memcmp(known.text, key.text, key.length) == 0 ||
                                           span_equals_any_case(key, known.text)))
            return slots[slot]->field;
    }
    return PBS_FIELDS;
}

const char *pbs_field_key(pbs_field field)
{
    size_t i = 0;
    while (keys[i].field != field)
        i++;
    return keys[i].key.text;
}
