#include "unit.h"

#include "source/proc/timeline.h"

#define STEPS 1000

static timeline run_of(double seconds, double (*mib_at)(double fraction))
{
    timeline line = {0};
    for (int i = 0; i <= STEPS; i++) {
        gint64 bytes = (gint64)(mib_at((double)i / STEPS) * (double)MIB);
        timeline_add(&line, seconds * i / STEPS, bytes, bytes);
    }
    return line;
}

static double leak(double fraction)
{
    return fraction < 0.99 ? 1000 * fraction : 0;
}

static double plateau(double fraction)
{
    return MIN(2000 * fraction, 1000);
}

static double late_step(double fraction)
{
    return fraction < 0.9 ? 100 : 1000;
}

TEST(only_a_steady_rise_is_growth)
{
    timeline line = run_of(7 * DAY_S, leak);
    assert_in_range(timeline_growth(&line), 280 * MIB, 300 * MIB);
    line = run_of(0.3, leak);
    assert_int_equal(timeline_growth(&line), 0);
    line = run_of(60, plateau);
    assert_int_equal(timeline_growth(&line), 0);
    line = run_of(60, late_step);
    assert_int_equal(timeline_growth(&line), 0);
}

TEST(a_spike_survives_a_long_run)
{
    timeline line = {0};
    timeline_add(&line, 1, MIB, GIB);
    timeline_add(&line, 30 * DAY_S, MIB, MIB);
    gint64 points[10];
    assert_int_equal(timeline_points(&line, points, 10), 10);
    assert_int_equal(points[0], GIB);
    assert_int_equal(points[1], MIB);
    assert_int_equal(points[9], MIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_steady_rise_is_growth),
        cmocka_unit_test(a_spike_survives_a_long_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
