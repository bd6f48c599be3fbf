// Proves the route with the library itself.
#include <ferry.h>

#include "display/display.h"
#include "doctor/machine/redact.h"
#include "doctor/probe/probes.h"

static void record_message(void *user, ferry_message_id id, const char *text) {
    doctor_proof *proof = user;
    if (id == FERRY_MESSAGE_GPU_PASSED_OVER && !proof->passed_over[0])
        FERRY_SET(proof->passed_over, "%s", text);
    if (id == FERRY_MESSAGE_ROUTE_FELL_BACK)
        FERRY_SET(proof->fell_back, "%s", text);
}

// The process ends with the trial, and its context with it.
static bool make_context(doctor_trial *trial, ferry_desc *desc) {
    doctor_proof *proof = &trial->proof;
    static ferry_display display;
    if (trial->in_window) {
        const char *why = doctor_open_window(&display);
        FERRY_SET(proof->context, "window");
        desc->get_proc_address = display.backend->get_proc_address;
        if (why)
            FERRY_SET(proof->error, "no window opened: %s", doctor_redact_message(why));
        return !why;
    }
    // With no display the plan is for another vendor's context, and Mesa's is one. Failing that,
    // the GPU's own context can take the staged route too.
    const ferry_display_desc mesa = {.want = FERRY_WANT_MESA};
    const ferry_display_desc own = {.want = FERRY_WANT_HEADLESS, .compute = *desc};
    const bool opened =
        ferry_display_open(&display, &mesa) ||
        (trial->planned_ordinal != FERRY_NO_GPU && ferry_display_open(&display, &own));
    FERRY_SET(proof->context, "%s", opened ? "egl" : "none");
    if (opened)
        desc->get_proc_address = display.backend->get_proc_address;
    if (display.drawing_device != FERRY_NO_GPU)
        desc->route = "staged";
    if (!opened && trial->planned_ordinal != FERRY_NO_GPU)
        desc->route = "auto";
    return true;
}

void doctor_try_route(doctor_trial *trial) {
    doctor_proof *proof = &trial->proof;
    ferry_desc desc = {
        .device = trial->device,
        .accept_cpu = true,
        .log = record_message,
        .user = proof,
    };
    ferry *link = NULL;
    if (make_context(trial, &desc) && ferry_open(&desc, &link) != FERRY_OK)
        FERRY_SET(proof->error, "%s", ferry_last_error());
    if (link) {
        FERRY_SET(proof->route, "%s", ferry_get_info(link)->route);
        trial->ordinal = ferry_get_info(link)->device;
    }
    proof->present = true;
    ferry_close(link);
}
