/* Leave-one-out check of the advice rule's constants: tune_advice TRACE...
 * For each trace, tunes them on the others and scores that one. Prints Markdown tables. */
#include <stdio.h>
#include <stdlib.h>

#include "analysis/backtest.h"
#include "source/files.h"

#define MOST_TRACES 64
#define VALUES 4

/* The cost that tuning lowers, in points of waste: a point of kills caused is as bad as eight,
 * and a point of lost core-hours as one and a half. Smaller gains than the last are noise. */
#define CAUSED_WEIGHT 8
#define LOST_WEIGHT 1.5
#define LEAST_GAIN 0.0003

#define AT(field) #field, offsetof(advice_rule, field)

static const struct {
    const char *name;
    size_t offset;
    double values[VALUES];
} constants[] = {
    {AT(margin), {0.03, 0.05, 0.1, 0.2}},
    {AT(spare_bytes), {16 * MIB, 32 * MIB, 64 * MIB, 128 * MIB}},
    {AT(cheap), {0.01, 0.02, 0.05, 0.1}},
    {AT(cheap_limit), {0.5, 1, 2, 4}},
    {AT(enough_runs), {2, 3, 5, 8}},
    {AT(worthwhile), {0.7, 0.75, 0.8, 0.85}},
    {AT(start_runs), {3, 5, 10, 20}},
    {AT(start_fit), {0.33, 0.5, 0.6, 0.75}},
    {AT(start_any_fit), {0.125, 0.25, 1.0 / 3, 0.5}},
    {AT(start_share), {0.5, 2.0 / 3, 0.75, 0.8}},
};

typedef struct {
    backtest_score on[MOST_TRACES];
} scores;

typedef struct {
    int count;
    char **paths;
    backtest *traces[MOST_TRACES];
    GHashTable *scored; /* scores, by the bytes of a rule */
} study;

static double *constant_in(advice_rule *rule, size_t index)
{
    return &G_STRUCT_MEMBER(double, rule, constants[index].offset);
}

static const scores *score(study *all, const advice_rule *rule)
{
    g_autoptr(GBytes) key = g_bytes_new(rule, sizeof *rule);
    scores *found = g_hash_table_lookup(all->scored, key);
    if (found)
        return found;
    found = g_new0(scores, 1);
    for (int i = 0; i < all->count; i++)
        found->on[i] = backtest_replay(all->traces[i], rule, CADENCE_LIVE, NULL, NULL)
                           .scores[CONTENDER_ADVICE];
    g_hash_table_insert(all->scored, g_bytes_ref(key), found);
    return found;
}

static backtest_score mean(const scores *each, int count, int left_out)
{
    backtest_score total = {0};
    double share = 1.0 / (count - (left_out >= 0));
    for (int i = 0; i < count; i++) {
        double weight = i == left_out ? 0 : share;
        total.waste += weight * each->on[i].waste;
        total.caused += weight * each->on[i].caused;
        total.lost += weight * each->on[i].lost;
    }
    return total;
}

static double cost(study *all, const advice_rule *rule, int left_out)
{
    backtest_score result = mean(score(all, rule), all->count, left_out);
    return result.waste + CAUSED_WEIGHT * result.caused + LOST_WEIGHT * result.lost;
}

/* Coordinate descent over the first `tuned` constants, each starting from the same place in its
 * list. */
static advice_rule descend(study *all, size_t tuned, int left_out, size_t place)
{
    advice_rule best = advice_standard_rule;
    for (size_t i = 0; i < tuned; i++)
        *constant_in(&best, i) = constants[i].values[place];
    for (gboolean improved = TRUE; improved;) {
        improved = FALSE;
        for (size_t i = 0; i < tuned; i++) {
            for (size_t k = 0; k < VALUES; k++) {
                advice_rule other = best;
                *constant_in(&other, i) = constants[i].values[k];
                if (cost(all, &other, left_out) < cost(all, &best, left_out) - LEAST_GAIN) {
                    best = other;
                    improved = TRUE;
                }
            }
        }
    }
    return best;
}

/* Tries every starting place and never the standard rule, which has seen all the traces. */
static advice_rule tune(study *all, size_t tuned, int left_out)
{
    advice_rule best = descend(all, tuned, left_out, 0);
    for (size_t place = 1; place < VALUES; place++) {
        advice_rule other = descend(all, tuned, left_out, place);
        if (cost(all, &other, left_out) < cost(all, &best, left_out))
            best = other;
    }
    return best;
}

static void print_row(const char *name, backtest_score result)
{
    printf("| %s | %.1f | %.2f | %.2f |", name, 100 * result.waste, 100 * result.caused,
           100 * result.lost);
}

static void leave_each_out(study *all, size_t tuned)
{
    scores unseen = {0};
    puts("\n| Left out | Waste | Caused | Lost | Constants that differ |\n|---|---|---|---|---|");
    for (int i = 0; i < all->count; i++) {
        advice_rule standard = advice_standard_rule;
        advice_rule rule = tune(all, tuned, i);
        unseen.on[i] = score(all, &rule)->on[i];
        g_autofree char *name = g_path_get_basename(all->paths[i]);
        print_row(name, unseen.on[i]);
        for (size_t k = 0; k < tuned; k++)
            if (*constant_in(&rule, k) != *constant_in(&standard, k))
                printf(" %s=%.3g", constants[k].name, *constant_in(&rule, k));
        puts(" |");
    }
    print_row("mean", mean(&unseen, all->count, -1));
    puts(" |");
}

static backtest *load(const site_config *config, char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(read_log) log = read_log_new();
    backtest *history = backtest_new(config, &query_everything);
    read_request request = {config, &query_everything, log, backtest_add, history};
    if (!files_read((char *[]){path, NULL}, &request, &error)) {
        fprintf(stderr, "tune_advice: %s\n", error->message);
        exit(1);
    }
    return history;
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc > MOST_TRACES + 1) {
        fprintf(stderr, "usage: tune_advice TRACE TRACE... (at most %d)\n", MOST_TRACES);
        return 2;
    }
    g_autoptr(site_config) config = config_new();
    g_autoptr(GHashTable) scored =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    study all = {.count = argc - 1, .paths = argv + 1, .scored = scored};
    for (int i = 0; i < all.count; i++)
        all.traces[i] = load(config, all.paths[i]);

    puts("| Rule | Waste | Caused | Lost |\n|---|---|---|---|");
    print_row("standard", mean(score(&all, &advice_standard_rule), all.count, -1));
    puts("\n\nTuning every constant but start_share:");
    leave_each_out(&all, G_N_ELEMENTS(constants) - 1);
    puts("\nTuning every constant:");
    leave_each_out(&all, G_N_ELEMENTS(constants));
    for (int i = 0; i < all.count; i++)
        backtest_free(all.traces[i]);
    return 0;
}
