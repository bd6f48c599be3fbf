#include "scenes.h"

// After a touch it leaves the fluid to the user for this long, and then takes as long to come back.
static const double patience = 3;

fluid_dye fluid_ink(double hue) {
    static const float inks[][3] = {{1.5F, 0.42F, 0.03F},  {1.4F, 0.04F, 0.16F},
                                    {0.42F, 0.05F, 1.2F},  {0.02F, 0.3F, 1.5F},
                                    {0.02F, 1.05F, 0.85F}, {1.3F, 0.95F, 0.04F}};
    const int count = sizeof inks / sizeof *inks;
    const double place = count * (hue - floor(hue));
    const float *from = inks[(int)place % count], *to = inks[((int)place + 1) % count];
    const float part = (float)(place - floor(place)), share = part * part * (3 - 2 * part);
    return (fluid_dye){from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1]),
                       from[2] + share * (to[2] - from[2])};
}

fluid_stirrer fluid_stirrer_from(uint32_t seed) {
    return (fluid_stirrer){.seconds = (double)(compute_random_bits(seed, UINT32_MAX) % 1000),
                           .alone_since = -2 * patience};
}

static float in_box(double position) {
    return (float)(position - 2 * M_PI * floor(position / (2 * M_PI)));
}

static fluid_brush brush_at(double x, double y, fluid_vector velocity, double grip, double hue) {
    const fluid_dye ink = fluid_ink(hue);
    const float share = (float)-expm1(-grip);
    return (fluid_brush){
        {in_box(x), in_box(y)}, .velocity = velocity, share, ink.red, ink.green, ink.blue};
}

// Each follows a Lissajous figure across the middle of the box, and pushes harder than it moves, to
// one side and then the other.
static fluid_brush own_brush(int index, double seconds, double dt, double strength) {
    const double across = (0.31 + 0.07 * index) * seconds + 2.1 * index;
    const double up = (0.67 - 0.09 * index) * seconds + 4.0 * index;
    const double heading = atan2(0.75 * cos(up), cos(across)) + 0.9 * sin(1.7 * seconds + index);
    const double speed = 3 * sqrt(strength);
    return brush_at(M_PI + 2.5 * sin(across), M_PI + 1.2 * sin(up),
                    (fluid_vector){(float)(speed * cos(heading)), (float)(speed * sin(heading))},
                    25 * fmin(strength, 1) * dt, 0.05 * seconds + 0.15 * index);
}

static fluid_brush users_brush(const fluid_stirrer *stirrer, double dt) {
    const fluid_vector to = stirrer->hand, from = stirrer->was_touched ? stirrer->hand_before : to;
    const double dx = (double)(to.x - from.x), dy = (double)(to.y - from.y), fastest = 12;
    const double seconds = fmax(dt, hypot(dx, dy) / fastest);
    fluid_brush brush = brush_at((double)to.x - dx / 2, (double)to.y - dy / 2,
                                 (fluid_vector){(float)(dx / seconds), (float)(dy / seconds)},
                                 40 * dt + 10 * hypot(dx, dy), 0.2 * stirrer->seconds);
    brush.stroke = (fluid_vector){(float)dx / 2, (float)dy / 2};
    brush.per_stroke2 = hypot(dx, dy) > 1e-6 ? (float)(4 / (dx * dx + dy * dy)) : 0;
    return brush;
}

void fluid_stir(fluid_stirrer *stirrer, double dt, double strength,
                fluid_brush brushes[FLUID_BRUSHES]) {
    memset(brushes, 0, FLUID_BRUSHES * sizeof *brushes);
    stirrer->seconds += dt;
    if (stirrer->touched) {
        brushes[0] = users_brush(stirrer, dt);
        stirrer->alone_since = stirrer->seconds;
    }
    stirrer->was_touched = stirrer->touched;
    stirrer->hand_before = stirrer->hand;
    stirrer->touched = false;

    strength *= fmin((stirrer->seconds - stirrer->alone_since) / patience - 1, 1);
    for (int index = 0; strength > 0 && index < FLUID_BRUSHES - 1; index++)
        brushes[1 + index] = own_brush(index, stirrer->seconds, dt, strength);
}
