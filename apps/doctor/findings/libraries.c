// Several versions of one library on the load path.
#include <stdlib.h>
#include <string.h>

#include "doctor/findings/findings.h"

// "12" may well be 12.4.127: a wheel's library has no more of its version in its name.
static bool versions_differ(const doctor_library *first, const doctor_library *second) {
    const size_t one = strlen(first->version), other = strlen(second->version);
    const size_t common = one < other ? one : other;
    const char *longer = one < other ? second->version : first->version;
    return strncmp(first->version, second->version, common) != 0 ||
           (longer[common] != '\0' && longer[common] != '.');
}

// From harmless to harmful.
typedef enum clash {
    NO_CLASH,
    OTHER_MAJOR,
    MAY_SHADOW,
    SHADOWS,
} clash;

// A program asks the loader for a major version, and gets the first file that has it.
static clash clash_between(const doctor_library *first, const doctor_library *second) {
    if (strtol(first->version, NULL, 10) != strtol(second->version, NULL, 10))
        return OTHER_MAJOR;
    if (doctor_share_folder(first->path, second->path))
        return NO_CLASH;
    if (versions_differ(first, second))
        return SHADOWS;
    return strchr(first->version, '.') && strchr(second->version, '.') ? NO_CLASH : MAY_SHADOW;
}

static void find_conflict(doctor_diagnosis *diagnosis, const doctor_library *first,
                          const doctor_library *second) {
    static const char *const effects[] = {
        [OTHER_MAJOR] = "Each program gets its own major version; trouble comes if one loads both.",
        [MAY_SHADOW] = "A program gets the first, and their names do not say whether they differ.",
        [SHADOWS] = "A program gets the first, whichever it was built for.",
    };
    const clash kind = clash_between(first, second);
    doctor_finding *finding =
        doctor_find(diagnosis, "library-conflict", kind == SHADOWS ? DOCTOR_WARNING : DOCTOR_INFO,
                    "The load path has lib%s %s (%s) and, later, %s (%s). %s",
                    doctor_library_names[first->name], first->version, first->path, second->version,
                    second->path, effects[kind]);
    if (kind == OTHER_MAJOR) {
        doctor_advise(finding, "To see which of them a program loads:",
                      "LD_DEBUG=libs \"$PROGRAM\" 2>&1 | grep 'calling init.*libcu'");
    } else {
        FERRY_SET(finding->advice, "The first may be the wrong one. ");
        doctor_offer_dropping_folder(finding, first->path);
    }
}

static void check_library(doctor_diagnosis *diagnosis, int name) {
    const doctor_machine *machine = diagnosis->machine;
    const doctor_library *pair[2] = {NULL, NULL};
    clash worst = NO_CLASH;
    for (int i = 0; i < machine->library_count; i++) {
        for (int j = i + 1; j < machine->library_count; j++) {
            const doctor_library *first = &machine->libraries[i], *second = &machine->libraries[j];
            if (first->name == name && second->name == name &&
                clash_between(first, second) > worst) {
                worst = clash_between(first, second);
                pair[0] = first;
                pair[1] = second;
            }
        }
    }
    if (pair[0])
        find_conflict(diagnosis, pair[0], pair[1]);
}

void doctor_check_libraries(doctor_diagnosis *diagnosis) {
    for (int name = 0; doctor_library_names[name]; name++)
        check_library(diagnosis, name);
}
