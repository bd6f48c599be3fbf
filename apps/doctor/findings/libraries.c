// Several versions of one library on the load path.
#include <stdlib.h>

#include "doctor/findings/findings.h"

// From harmless to harmful.
typedef enum clash {
    NO_CLASH,
    OTHER_MAJOR,
    MAY_SHADOW,
    SHADOWS,
} clash;

// "12" may well be 12.4.127: a wheel's library has no more of its version in its name.
static bool may_be(const char *partial, const char *version) {
    return doctor_starts_with(ferry_sprintf("%s.", version).text,
                              ferry_sprintf("%s.", partial).text);
}

// A program asks the loader for a major version, and gets the first file that has it.
static clash clash_between(const doctor_library *first, const doctor_library *second) {
    if (strtol(first->version, NULL, 10) != strtol(second->version, NULL, 10))
        return OTHER_MAJOR;
    if (doctor_share_folder(first->path, second->path))
        return NO_CLASH;
    if (!may_be(first->version, second->version) && !may_be(second->version, first->version))
        return SHADOWS;
    return strchr(first->version, '.') && strchr(second->version, '.') ? NO_CLASH : MAY_SHADOW;
}

static void find_conflict(doctor_diagnosis *self, clash kind, const doctor_library *pair[2]) {
    static const char *const effects[] = {
        [OTHER_MAJOR] = "Each program gets its own major version; trouble comes if one loads both.",
        [MAY_SHADOW] = "A program gets the first, and their names do not say whether they differ.",
        [SHADOWS] = "A program gets the first, whichever it was built for.",
    };
    doctor_find(self, "library-conflict", kind == SHADOWS ? DOCTOR_WARNING : DOCTOR_INFO,
                "The load path has lib%s %s (%s) and, later, %s (%s). %s",
                doctor_library_names[pair[0]->name], pair[0]->version, pair[0]->path,
                pair[1]->version, pair[1]->path, effects[kind]);
    if (kind == OTHER_MAJOR)
        doctor_advise(self, "To see which of them a program loads:",
                      "LD_DEBUG=libs \"$PROGRAM\" 2>&1 | grep 'calling init.*libcu'");
    else
        doctor_offer_dropping_folder(self, "The first may be the wrong one. ", pair[0]->path);
}

void doctor_check_libraries(doctor_diagnosis *self) {
    const doctor_library *all = self->machine->libraries, *pair[2] = {NULL, NULL};
    for (int name = 0; doctor_library_names[name]; name++) {
        clash worst = NO_CLASH;
        for (int i = 0; i < self->machine->library_count; i++) {
            for (int j = i + 1; j < self->machine->library_count && all[i].name == name; j++) {
                if (all[j].name == name && clash_between(&all[i], &all[j]) > worst) {
                    worst = clash_between(&all[i], &all[j]);
                    pair[0] = &all[i];
                    pair[1] = &all[j];
                }
            }
        }
        if (worst != NO_CLASH)
            find_conflict(self, worst, pair);
    }
}
