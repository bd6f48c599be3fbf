// Foam, and the frame that is sent to be drawn.
#include "probe.h"

enum {
    POINTS = 64 * 64
};

static double foam_share(double wind, double foam) {
    ocean_settings settings = usual_sea();
    settings.wind = wind;
    settings.foam = foam;
    settings.size = 128;
    probe sea = probe_open(settings, 1);
    int white = 0;
    for (int point = 0; point < 2 * 128 * 128; point++)
        white += probe_at(&sea, OCEAN_FOAM, 0, point) > 0;
    probe_close(&sea);
    return white / (2.0 * 128 * 128);
}

// Monahan's fit gives whitecaps on 10.5% of the sea at 20 m/s, and a quarter of that is breaking.
TEST(more_of_the_sea_breaks_in_more_wind) {
    assert_between(foam_share(20, 1), 0.015, 0.035);
    assert_between(foam_share(10, 1), 0.0005, 0.005);
    assert_between(foam_share(3, 1), 0, 0.0002);
    assert_between(foam_share(25, 0), 0, 0);
}

TEST(foam_forms_where_the_jacobian_is_low_and_then_lingers_and_fades) {
    ocean_settings settings = usual_sea();
    settings.wind = 22;
    probe start = probe_open(settings, 1), later = probe_open(settings, 1);
    probe_step(&later, 2);
    const double breaking = (double)start.sea.cascades[0].breaking;
    int fading = 0;
    for (int point = 0; point < POINTS; point++) {
        const double foam = probe_at(&start, OCEAN_FOAM, 0, point);
        const double margin = probe_jacobian(&start, 0, point) - breaking;
        assert_true(foam > 0 ? margin < 1e-5 : margin > -1e-5);
        if (foam > 0.01 && probe_jacobian(&later, 0, point) > breaking) {
            assert_between(probe_at(&later, OCEAN_FOAM, 0, point) / foam, 0.56, 0.57);
            fading++;
        }
    }
    assert_between(fading, 20, POINTS / 10.0);
    probe_close(&start);
    probe_close(&later);
}

static void assert_texel(compute_texel texel, const double expected[4]) {
    for (int i = 0; i < 4; i++)
        assert_between(fabs(float_of_half(texel.halves[i]) - expected[i]), 0,
                       fabs(expected[i]) / 2000 + 3e-7);
}

static void assert_point(const probe *sea, int cascade, int point) {
    double at[OCEAN_STATE_FIELDS];
    for (int field = 0; field < OCEAN_STATE_FIELDS; field++)
        at[field] = probe_at(sea, field, cascade, point);
    const double u[] = {at[OCEAN_SHIFT_X_DZ], at[OCEAN_HEIGHT_DZ], 1 + at[OCEAN_SHIFT_Z_DZ]};
    const double v[] = {1 + at[OCEAN_SHIFT_X_DX], at[OCEAN_HEIGHT_DX], at[OCEAN_SHIFT_X_DZ]};
    double normal[3];
    for (int i = 0; i < 3; i++)
        normal[i] = u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3];
    assert_texel(
        sea->frame[cascade * POINTS + point],
        (double[]){normal[0], normal[1] - 1, normal[2], pow(normal[0], 2) + pow(normal[2], 2)});
    if (cascade < OCEAN_SHAPES)
        assert_texel(
            sea->frame[(OCEAN_CASCADES + cascade) * POINTS + point],
            (double[]){at[OCEAN_SHIFT_X], at[OCEAN_HEIGHT], at[OCEAN_SHIFT_Z], at[OCEAN_FOAM]});
}

TEST(the_frame_holds_each_normal_and_shape_to_half_precision) {
    ocean_settings settings = usual_sea();
    settings.wind = 30;
    probe sea = probe_open(settings, 1);
    for (int i = 0; i < OCEAN_CASCADES * POINTS; i++)
        assert_point(&sea, i / POINTS, i % POINTS);
    probe_close(&sea);
}

TEST(a_half_is_the_nearest_one) {
    for (uint16_t bits = 0; bits < 0x7bff; bits++) {
        const float value = (float)float_of_half(bits);
        const float middle = (float)(float_of_half(bits) + float_of_half(bits + 1)) / 2;
        assert_int_equal(compute_half(value), bits);
        assert_int_equal(compute_half(nextafterf(middle, 0)), bits);
        assert_int_equal(compute_half(middle), bits + bits % 2);
        assert_int_equal(compute_half(-nextafterf(middle, INFINITY)), 0x8000 + bits + 1);
    }
    assert_int_equal(compute_half(1e30F), 0x7bff);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_of_the_sea_breaks_in_more_wind),
        cmocka_unit_test(foam_forms_where_the_jacobian_is_low_and_then_lingers_and_fades),
        cmocka_unit_test(the_frame_holds_each_normal_and_shape_to_half_precision),
        cmocka_unit_test(a_half_is_the_nearest_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
