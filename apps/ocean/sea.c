#include "sea.h"

// In units of U^2 / g. JONSWAP's fit would grow for ever, but a real sea stops at about this fetch,
// where the waves keep pace with the wind.
static const double full_fetch = 12500;

double ocean_fetch_share(const ocean_settings *settings) {
    return 1e3 * settings->fetch * OCEAN_GRAVITY / (settings->wind * settings->wind) / full_fetch;
}

static ocean_spectrum spectrum_from(const ocean_settings *settings) {
    const double g = OCEAN_GRAVITY, wind = settings->wind;
    // The classic ocean has steps of its own, and asks only for the camera and the light.
    const bool classic = settings->preset == OCEAN_CLASSIC;
    const ocean_spectrum_name name = classic ? OCEAN_PHILLIPS : settings->spectrum;
    ocean_spectrum spectrum = {
        .alpha = 0.0081,
        .gamma = 1,
        .feels_floor = name == OCEAN_TMA,
        .depth = classic ? 1000 : settings->depth,
        .wind_speed = wind,
        .direction = settings->direction * M_PI / 180,
        .spreading = settings->spreading,
        .swell = settings->swell,
    };
    if (name < OCEAN_JONSWAP) {
        // These two end in exp(-beta (g / Uw)^4).
        const double beta = name == OCEAN_PHILLIPS ? 1 : 0.74;
        spectrum.peak = pow(beta / 1.25, 0.25) * g / wind;
        return spectrum;
    }
    const double fetch = full_fetch * fmin(ocean_fetch_share(settings), 1);
    spectrum.alpha = 0.076 * pow(fetch, -0.22);
    spectrum.peak = 22 / cbrt(fetch) * g / wind;
    spectrum.gamma = 3.3;
    return spectrum;
}

// The integral of k^power S(w) dw between two wave numbers.
static double moment(const ocean_spectrum *spectrum, int power, double from, double to) {
    const int steps = 512;
    const double growth = log(to / from) / steps;
    double sum = 0;
    for (int i = 0; i < steps; i++) {
        const double k = from * exp(growth * (i + 0.5));
        sum += pow(k, power) * ocean_by_frequency(spectrum, ocean_frequency(k, spectrum->depth)) *
               ocean_group_speed(k, spectrum->depth) * k * growth;
    }
    return sum;
}

double ocean_significant_height(const ocean_sea *sea) {
    return 4 * sqrt(moment(&sea->spectrum, 0, 1e-3, 1e3));
}

// Each square counts as the circle of the same area.
double ocean_slope_variance(const ocean_sea *sea, int cascade) {
    const ocean_cascade *band = &sea->cascades[cascade];
    const double radius = 2 / sqrt(M_PI) * ocean_dk(sea, cascade);
    return moment(&sea->spectrum, 2, radius * (band->hole + 0.5), radius * (band->reach + 0.5));
}

// How many deviations above its mean a normal variable is for this share of the time.
static double deviations_for(double share) {
    double low = 0, high = 10;
    while (high - low > 1e-6) {
        const double middle = (low + high) / 2;
        *(erfc(middle / M_SQRT2) / 2 > share ? &low : &high) = middle;
    }
    return low;
}

// Linear waves are hardly steeper in a storm than in a breeze, so no fixed Jacobian would tell the
// two apart. The threshold is set for the share of whitecaps that Monahan measured at each wind,
// of which about a quarter is breaking and the rest is what lingers.
static void set_breaking(ocean_sea *sea, int cascade, const ocean_settings *settings) {
    const double whitecaps = settings->foam * 3.84e-6 * pow(settings->wind, 3.41);
    const double deviation = settings->chop * sqrt(ocean_slope_variance(sea, cascade));
    ocean_cascade *band = &sea->cascades[cascade];
    band->breaking = (float)(1 - deviation * deviations_for(fmin(whitecaps / 4, 0.1)));
    band->whitening = whitecaps > 0 && deviation > 0.01 ? (float)(1 / deviation) : 0;
}

ocean_sea ocean_sea_from(const ocean_settings *settings, uint32_t seed) {
    ocean_sea sea = {
        .size = (int)settings->size,
        .seed = seed,
        .chop = (float)settings->chop,
        .spectrum = spectrum_from(settings),
    };
    // Four points to the shortest wave keep it smooth between them.
    const int reach = sea.size / 4, hole = (int)(reach / 6.3);
    // At 512 the ripples are as short as gravity's can be, so more points go to larger patches.
    double metres = fmax(768, 2.0 * sea.size);
    for (int i = 0; i < OCEAN_CASCADES; i++) {
        sea.cascades[i] = (ocean_cascade){metres, i == 0 ? 0 : hole, reach};
        set_breaking(&sea, i, settings);
        metres *= (hole + 0.5) / (reach + 0.5);
    }
    return sea;
}
