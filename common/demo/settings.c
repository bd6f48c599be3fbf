#include "demo/settings.h"

#include <math.h>
#include <string.h>

demo_setup demo_settings_setup(const demo_settings *self) {
    const ferry_extent canvas = self->canvas;
    const double most = self->demo->most_pixels[self->quality];
    const double scale = most > 0 ? fmin(sqrt(most / canvas.width / canvas.height), 1) : 1;
    const ferry_extent picture = {(int)fmax(round(scale * canvas.width), 1),
                                  (int)fmax(round(scale * canvas.height), 1)};
    return (demo_setup){self->fields, picture, self->quality, self->seed};
}

ferry_param_set demo_settings_table(demo_settings *self) {
    return (ferry_param_set){self->demo->params, self->fields, &self->given};
}

void demo_settings_set_canvas(demo_settings *self, ferry_extent canvas) {
    self->canvas = canvas;
    const demo_setup setup = demo_settings_setup(self);
    self->layout = self->demo->layout(&setup);
}

// A bit for each parameter that the values name. With `fields`, those that the user has not set
// are put there.
static uint64_t apply(const demo_settings *self, const demo_values values, void *fields) {
    const ferry_param *params = self->demo->params;
    uint64_t named = 0;
    for (size_t i = 0; i < sizeof(demo_values) / sizeof *values && values[i].name; i++) {
        for (const ferry_param *param = params; param->name; param++) {
            const uint64_t bit =
                strcmp(param->name, values[i].name) == 0 ? ferry_param_bit(params, param) : 0;
            if (fields && (bit & ~self->given))
                ferry_param_put(param, fields, values[i].value);
            named |= bit;
        }
    }
    return named;
}

bool demo_settings_take_values(demo_settings *self, demo_quality quality) {
    const demo *owner = self->demo;
    if (!ferry_params_reset(demo_settings_table(self)))
        return false;
    apply(self, owner->qualities[quality], self->fields);
    if (owner->presets)
        apply(self, owner->presets[(int)ferry_param_get(owner->params, self->fields)],
              self->fields);
    demo_settings_set_canvas(self, self->canvas);
    return true;
}

bool demo_settings_set_quality(demo_settings *self, demo_quality quality) {
    self->quality = quality;
    return demo_settings_take_values(self, quality);
}

bool demo_settings_is_preset(const demo_settings *self, const ferry_param *param) {
    return self->demo->presets && param == self->demo->params;
}

bool demo_settings_put(demo_settings *self, const ferry_param *param, double value) {
    const demo *owner = self->demo;
    ferry_param_put(param, self->fields, value);
    self->given |= ferry_param_bit(owner->params, param);
    if (!demo_settings_is_preset(self, param)) {
        demo_settings_set_canvas(self, self->canvas);
        return true;
    }
    // Whoever picks a preset wants to see it whole, though still at the size that they chose.
    const uint64_t sizes = apply(self, owner->qualities[DEMO_QUALITY_LOW], NULL);
    for (int i = 0; ferry_param_choice(param, i).text[0]; i++)
        self->given &= ~apply(self, owner->presets[i], NULL) | sizes;
    return demo_settings_set_quality(self, self->quality);
}

bool demo_settings_follow(const demo_settings *self, demo_quality quality) {
    return (apply(self, self->demo->qualities[quality], NULL) & ~self->given) != 0;
}

bool demo_settings_need_restart(const demo_settings *self, const demo_settings *next) {
    for (const ferry_param *param = self->demo->params; param->name; param++)
        if (ferry_param_get(param, self->fields) != ferry_param_get(param, next->fields) &&
            (param->effect == PARAM_RESTARTS ||
             (param->effect == PARAM_TUNES && !self->layout.solver->tune)))
            return true;
    return false;
}
