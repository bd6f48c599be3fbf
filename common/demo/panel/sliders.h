// A widget for each row of a demo's parameter table.
#pragma once

#include "base/params.h"

// A new value for a parameter, or for none.
typedef struct demo_edit {
    const ferry_param *param;
    double value;
} demo_edit;

// Gives what the user has changed. `held` keeps a slider that counts only once it is let go.
demo_edit demo_sliders_show(const ferry_param *params, const void *fields, demo_edit *held);
