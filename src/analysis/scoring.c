#include "analysis/scoring.h"

gint64 scoring_need(const job_record *job, const run_facts *run)
{
    if (run->requested_bytes == 0 || run->elapsed_s == 0 || job->peak_bytes <= 0 ||
        !(run->measured || run->killed))
        return UNKNOWN;
    if (run->killed)
        return run->need_bytes;
    /* Where only an upper bound passes the request, the job itself shows that it fitted. */
    gint64 need = MAX(run->need_bytes, run->ceiling_bytes);
    gboolean fitted = run->ceiling_bytes > 0 || job->peak_low_bytes <= run->requested_bytes;
    return fitted ? MIN(need, run->requested_bytes) : need;
}

/* An attempt that is too small dies at the very end. It is tried again with the job's own request,
 * and from there with twice as much each time. */
static double bytes_held_in_all_attempts(double size, double request, double need)
{
    double held = size;
    while (size < need) {
        size = size < request ? request : 2 * size;
        held += size;
    }
    return held;
}

void scoreboard_add(scoreboard *board, const run_facts *run, gint64 need_bytes, gint64 cores,
                    const double sizes[CONTENDERS])
{
    double request = (double)run->requested_bytes;
    double need = (double)need_bytes;
    double seconds = (double)run->elapsed_s;
    double core_s = (double)MAX(cores, 1) * seconds;
    board->jobs++;
    board->requested += request * seconds;
    board->core_s += core_s;
    for (int i = 0; i < CONTENDERS; i++) {
        gboolean advised = sizes[i] > 0;
        double size = advised ? sizes[i] : request;
        gboolean caused = size < need && need <= request;
        board->tallies[i].advised_jobs += advised;
        board->tallies[i].killed_jobs += size < need;
        board->tallies[i].caused_jobs += caused;
        board->tallies[i].waste +=
            (bytes_held_in_all_attempts(size, request, need) - need) * seconds;
        board->tallies[i].lost_core_s += caused ? core_s : 0;
        board->tallies[i].covered += advised ? request * seconds : 0;
    }
}

void scoreboard_read(const scoreboard *board, backtest_score scores[CONTENDERS])
{
    const double gib_hour = (double)(GIB * HOUR_S);
    double own_waste = board->tallies[CONTENDER_OWN].waste;
    for (int i = 0; i < CONTENDERS; i++)
        scores[i] = (backtest_score){
            .contender = (backtest_contender)i,
            .jobs = board->jobs,
            .advised_jobs = board->tallies[i].advised_jobs,
            .killed_jobs = board->tallies[i].killed_jobs,
            .caused_jobs = board->tallies[i].caused_jobs,
            .waste_gib_hours = board->tallies[i].waste / gib_hour,
            .saved_gib_hours = (own_waste - board->tallies[i].waste) / gib_hour,
            .lost_core_hours = board->tallies[i].lost_core_s / (double)HOUR_S,
            .waste = fraction_of(board->tallies[i].waste, own_waste),
            .killed = fraction_of((double)board->tallies[i].killed_jobs, (double)board->jobs),
            .caused = fraction_of((double)board->tallies[i].caused_jobs, (double)board->jobs),
            .lost = fraction_of(board->tallies[i].lost_core_s, board->core_s),
            .covered = fraction_of(board->tallies[i].covered, board->requested),
        };
}
