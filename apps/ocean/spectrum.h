// How much of the sea's variance each wave carries. C and CUDA both compile this. It runs only when
// the weather changes, so it is in double precision.
#pragma once

#include "wave.h"

// Phillips's, Pierson and Moskowitz's, JONSWAP and TMA are one formula with different constants.
typedef struct ocean_spectrum {
    double alpha;     // the level of the tail, where waves are as steep as they can be
    double peak;      // the strongest frequency, in radians a second
    double gamma;     // how far that stands out, as it does in a sea that is still growing
    bool feels_floor; // whether shallow water limits the long waves' height
    double depth;

    double wind_speed;
    double direction; // radians
    double spreading;
    double swell;
} ocean_spectrum;

// ---- Dispersion: w^2 = g k tanh(kh) -------------------------------------------------------------

COMPUTE_ELEMENT double ocean_frequency(double k, double depth) {
    return sqrt(OCEAN_GRAVITY * k * tanh(k * depth));
}

// dw/dk.
COMPUTE_ELEMENT double ocean_group_speed(double k, double depth) {
    const double deepness = tanh(k * depth);
    return OCEAN_GRAVITY * (deepness + k * depth * (1 - deepness * deepness)) /
           (2 * ocean_frequency(k, depth));
}

// ---- By frequency and direction -----------------------------------------------------------------

// Kitaigorodskii's factor, which makes TMA of JONSWAP.
COMPUTE_ELEMENT double ocean_shallow_share(double w, double depth) {
    const double x = fmin(w * sqrt(depth / OCEAN_GRAVITY), 2.0);
    return x < 1 ? x * x / 2 : 1 - (2 - x) * (2 - x) / 2;
}

// S(w), whose integral is the variance of the height.
COMPUTE_ELEMENT double ocean_by_frequency(const ocean_spectrum *spectrum, double w) {
    const double ratio = w / spectrum->peak, ratio4 = ratio * ratio * ratio * ratio;
    const double tail = spectrum->alpha * OCEAN_GRAVITY * OCEAN_GRAVITY / (w * w * w * w * w);
    const double off_peak = (ratio - 1) / (ratio < 1 ? 0.07 : 0.09);
    return tail * exp(-1.25 / ratio4) * pow(spectrum->gamma, exp(-off_peak * off_peak / 2)) *
           (spectrum->feels_floor ? ocean_shallow_share(w, spectrum->depth) : 1);
}

// How closely waves keep to the wind: Hasselmann's fit, which is highest at the peak, and
// Horvath's term for swell. The fit goes to 0 for ripples, but real ones still lean downwind.
COMPUTE_ELEMENT double ocean_alignment(const ocean_spectrum *spectrum, double w) {
    const double ratio = w / spectrum->peak;
    const double youth = spectrum->wind_speed * spectrum->peak / OCEAN_GRAVITY;
    const double fit =
        ratio < 1 ? 6.97 * pow(ratio, 4.06) : 9.77 * pow(ratio, -2.33 - 1.45 * (youth - 1.17));
    return fmax(fit, 2.0) / (spectrum->spreading * spectrum->spreading) +
           16 * tanh(1 / ratio) * spectrum->swell * spectrum->swell;
}

// D(w, angle) = Q |cos(angle / 2)|^2s, where Q makes its integral round the circle 1.
COMPUTE_ELEMENT double ocean_by_direction(const ocean_spectrum *spectrum, double w, double angle) {
    const double s = ocean_alignment(spectrum, w);
    const double q = tgamma(s + 1) / (2 * sqrt(M_PI) * tgamma(s + 0.5));
    return q * pow(fabs(cos((angle - spectrum->direction) / 2)), 2 * s);
}

// ---- By wave vector -----------------------------------------------------------------------------

// The variance per unit area of the k plane.
COMPUTE_ELEMENT double ocean_density(const ocean_spectrum *spectrum, double kx, double kz) {
    const double k = sqrt(kx * kx + kz * kz), w = ocean_frequency(k, spectrum->depth);
    return ocean_by_frequency(spectrum, w) * ocean_by_direction(spectrum, w, atan2(kz, kx)) *
           ocean_group_speed(k, spectrum->depth) / k;
}

// The variance in the cell of side dk around (nx, nz) dk. Near the origin a cell is wider than the
// spectrum's peak, and one sample would hit or miss it, so there the cell is integrated.
COMPUTE_ELEMENT double ocean_cell_variance(const ocean_spectrum *spectrum, int nx, int nz,
                                           double dk) {
    const int samples = 1 + (int)(9 / sqrt((double)(nx * nx + nz * nz)));
    double sum = 0;
    for (int i = 0; i < samples; i++)
        for (int j = 0; j < samples; j++)
            sum += ocean_density(spectrum, dk * (nx + (i + 0.5) / samples - 0.5),
                                 dk * (nz + (j + 0.5) / samples - 0.5));
    return sum * dk * dk / (samples * samples);
}
