// The height of the sea in metres, against the closed forms and quadratures of each spectrum.
#include "probe.h"

static const struct row {
    ocean_spectrum_name spectrum;
    double wind, fetch, depth, significant_height;
} table[] = {
    {OCEAN_PIERSON_MOSKOWITZ, 5, 1, 1000, 0.533},
    {OCEAN_PIERSON_MOSKOWITZ, 10, 1, 1000, 2.133},
    {OCEAN_PIERSON_MOSKOWITZ, 15, 1, 1000, 4.799},
    {OCEAN_PIERSON_MOSKOWITZ, 20, 1, 1000, 8.532},
    {OCEAN_JONSWAP, 10, 100, 1000, 2.139},
    {OCEAN_JONSWAP, 15, 200, 1000, 4.506},
    {OCEAN_JONSWAP, 20, 100, 1000, 3.954},
    {OCEAN_JONSWAP, 20, 500, 1000, 9.686},
    {OCEAN_TMA, 10, 100, 20, 2.006},
    {OCEAN_TMA, 15, 200, 20, 3.509},
    {OCEAN_TMA, 20, 100, 20, 3.349},
    {OCEAN_TMA, 20, 500, 20, 5.502},
    {OCEAN_TMA, 10, 100, 10, 1.688},
    {OCEAN_TMA, 15, 200, 10, 2.682},
    {OCEAN_TMA, 20, 100, 10, 2.630},
    {OCEAN_TMA, 20, 500, 10, 4.027},
    {OCEAN_PHILLIPS, 10, 1, 1000, 1.835}, // 2 sqrt(0.0081) U^2 / g
};

static ocean_settings settings_for(const struct row *row, int size) {
    ocean_settings settings = usual_sea();
    settings.size = size;
    settings.spectrum = row->spectrum;
    settings.wind = row->wind;
    settings.fetch = row->fetch;
    settings.depth = row->depth;
    return settings;
}

static double height_from_sum(ocean_settings settings) {
    const ocean_sea sea = ocean_sea_from(&settings, 0);
    double variance = 0;
    for (int cascade = 0; cascade < OCEAN_CASCADES; cascade++)
        for (int nz = -sea.size / 2; nz < sea.size / 2; nz++)
            for (int nx = -sea.size / 2; nx < sea.size / 2; nx++)
                if (ocean_holds(&sea, (ocean_cell){cascade, nx, nz}))
                    variance += ocean_cell_variance(&sea.spectrum, nx, nz, ocean_dk(&sea, cascade));
    return 4 * sqrt(variance);
}

// The cascades' waves are independent, so their variances add.
static double height_from_surface(ocean_settings settings, uint32_t seeds) {
    double variance = 0;
    for (uint32_t seed = 0; seed < seeds; seed++) {
        probe sea = probe_open(settings, seed);
        for (int point = 0; point < OCEAN_CASCADES * sea.size * sea.size; point++)
            variance += pow(probe_at(&sea, OCEAN_HEIGHT, 0, point) / sea.size, 2) / seeds;
        probe_close(&sea);
    }
    return 4 * sqrt(variance);
}

TEST(the_spectrums_sum_is_within_2_percent_at_every_quality) {
    double worst = 0;
    for (size_t i = 0; i < COUNT(table); i++) {
        for (int size = 64; size <= 512; size *= 2) {
            const double ratio =
                height_from_sum(settings_for(&table[i], size)) / table[i].significant_height;
            assert_between(ratio, 0.98, 1.02);
            worst = fmax(worst, fabs(ratio - 1));
        }
    }
    print_message("the worst is %.2f%% off\n", 100 * worst);
}

TEST(the_surface_is_within_5_percent_over_seeds) {
    double worst = 0;
    for (size_t i = 0; i < COUNT(table); i++) {
        const double ratio =
            height_from_surface(settings_for(&table[i], 64), 32) / table[i].significant_height;
        assert_between(ratio, 0.95, 1.05);
        worst = fmax(worst, fabs(ratio - 1));
    }
    print_message("the worst is %.2f%% off\n", 100 * worst);
}

TEST(the_cameras_estimate_agrees) {
    for (size_t i = 0; i < COUNT(table); i++) {
        const ocean_settings settings = settings_for(&table[i], 64);
        const ocean_sea sea = ocean_sea_from(&settings, 0);
        assert_between(ocean_significant_height(&sea) / table[i].significant_height, 0.995, 1.005);
    }
}

TEST(direction_spreading_and_swell_move_the_energy_and_keep_it) {
    for (int i = 0; i < 8; i++) {
        ocean_settings settings = usual_sea();
        settings.direction = 53 * i - 200;
        settings.spreading = i & 1 ? 0.5 : 4;
        settings.swell = i & 2 ? 1 : 0;
        assert_between(height_from_sum(settings) / 2.139, 0.98, 1.02);
    }
}

// A fully grown sea is 0.22 U^2 / g high. Uncapped, JONSWAP would give five times that here.
TEST(a_long_fetch_grows_the_sea_no_further) {
    ocean_settings settings = usual_sea();
    settings.wind = 5;
    settings.fetch = 500;
    assert_between(height_from_sum(settings) / 0.56, 0.9, 1.12);
}

TEST(each_cascades_hole_is_exactly_what_the_one_before_holds) {
    ocean_settings settings = usual_sea();
    for (; settings.size <= 4096; settings.size *= 2) {
        const ocean_sea sea = ocean_sea_from(&settings, 0);
        assert_between(sea.cascades[0].metres, 500, 1e4);
        for (int i = 1; i < OCEAN_CASCADES; i++) {
            const double outer = (sea.cascades[i - 1].reach + 0.5) * ocean_dk(&sea, i - 1);
            const double inner = (sea.cascades[i].hole + 0.5) * ocean_dk(&sea, i);
            assert_between(outer / inner, 1 - 1e-12, 1 + 1e-12);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_spectrums_sum_is_within_2_percent_at_every_quality),
        cmocka_unit_test(the_surface_is_within_5_percent_over_seeds),
        cmocka_unit_test(the_cameras_estimate_agrees),
        cmocka_unit_test(direction_spreading_and_swell_move_the_energy_and_keep_it),
        cmocka_unit_test(a_long_fetch_grows_the_sea_no_further),
        cmocka_unit_test(each_cascades_hole_is_exactly_what_the_one_before_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
