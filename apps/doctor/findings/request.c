// Where the outcome is not what was asked for, or not what was predicted.
#include <string.h>
#include <strings.h>

#include "doctor/findings/findings.h"

static void append_answer(doctor_finding *finding, const doctor_observed *answer) {
    if (answer->cuda_init != FERRY_INIT_OK)
        FERRY_APPEND(finding->message, "error %d", answer->cuda_init);
    else if (answer->count == 0)
        FERRY_APPEND(finding->message, "no GPU");
    for (int i = 0; i < answer->count && answer->cuda_init == FERRY_INIT_OK; i++)
        FERRY_APPEND(finding->message, "%s%s", i > 0 ? "," : "", answer->visible[i]);
}

static bool answers_agree(const doctor_observed *first, const doctor_observed *second) {
    bool agree = first->cuda_init == second->cuda_init && first->count == second->count;
    for (int i = 0; agree && i < first->count; i++)
        agree = strcasecmp(first->visible[i], second->visible[i]) == 0;
    return agree;
}

void doctor_check_prediction(doctor_diagnosis *diagnosis) {
    const doctor_listing *listing = &diagnosis->listing;
    const doctor_observed *observed = &diagnosis->machine->observed;
    // Which of two faults a broken driver reports first is no matter of the rules.
    const bool broken =
        listing->driver_init != FERRY_INIT_OK && observed->cuda_init != FERRY_INIT_OK;
    if (!listing->asked || broken || listing->driver_init == DOCTOR_UNKNOWN ||
        answers_agree(observed, &listing->predicted))
        return;
    doctor_finding *finding = doctor_find(diagnosis, "prediction-differs", DOCTOR_WARNING,
                                          "THE DRIVER DISAGREES WITH FERRY'S RULES. It gives ");
    append_answer(finding, observed);
    FERRY_APPEND(finding->message, ", where they predict ");
    append_answer(finding, &listing->predicted);
    FERRY_APPEND(finding->message, ". The table and the route follow the driver; what is said of "
                                   "each entry may be wrong.");
    if (diagnosis->question.from_file)
        FERRY_APPEND(finding->message, " If the file was edited, delete its \"observed\" and "
                                       "\"proof\", which describe the machine as it was saved.");
    doctor_offer_report(finding,
                        "An MPS daemon renumbers GPUs. If none is running, please report this, "
                        "with the file from:");
}

static void offer_usable_device(const doctor_diagnosis *diagnosis, doctor_finding *finding) {
    const doctor_route *route = &diagnosis->route;
    doctor_advise(finding, "See what Ferry would choose by itself:", "ferry-doctor --device auto");
    for (int ordinal = route->seen.gpu_count - 1; ordinal >= 0; ordinal--) {
        const doctor_device device = diagnosis->listing.visible[ordinal];
        if (!doctor_can_compute_on(diagnosis, ordinal) ||
            (route->proof &&
             strcmp(route->proof->planned_compute, doctor_device_uuid(device)) == 0))
            continue;
        FERRY_SET(finding->advice, "Ask for one that can be used, such as %s:", device.gpu->name);
        FERRY_SET(finding->fix, "ferry-doctor --device %d", ordinal);
    }
}

static void offer_no_variables(doctor_finding *finding) {
    doctor_advise(finding, "Let Ferry choose:",
                  "export FERRY_ROUTE=auto FERRY_DEVICE=auto FERRY_STAGING=auto");
}

static void check_refusal(doctor_diagnosis *diagnosis) {
    const doctor_route *route = &diagnosis->route;
    const char *device = diagnosis->question.device;
    const bool named = device && strcasecmp(device, "auto") != 0;
    if (route->name && named && !route->proof && diagnosis->machine->failure_count > 0) {
        doctor_offer_report(doctor_find(diagnosis, "request-unmet", DOCTOR_ERROR,
                                        "--device %s could not be tried, since a probe failed.",
                                        ferry_quote(device).text),
                            "See to that first. For a report, use the file from:");
    } else if (route->name || (!named && diagnosis->question.without_display)) {
        return;
    } else if (named) {
        doctor_finding *finding =
            doctor_find(diagnosis, "request-unmet", DOCTOR_ERROR, "--device %s cannot be met: %s.",
                        ferry_quote(device).text, route->why);
        if (route->follows_variables)
            offer_no_variables(finding);
        else
            offer_usable_device(diagnosis, finding);
    } else if (route->proof && route->proof->error[0]) {
        doctor_offer_report(doctor_find(diagnosis, "route-failed", DOCTOR_WARNING,
                                        "The test pattern could not be sent: %s.", route->why),
                            "Please report this, with the file from:");
    } else {
        offer_no_variables(doctor_find(diagnosis, "request-unmet", DOCTOR_WARNING,
                                       "Ferry's programs would refuse to start: %s.", route->why));
    }
}

static void check_fall_back(doctor_diagnosis *diagnosis) {
    const doctor_proof *proof = diagnosis->route.proof;
    if (!proof || !diagnosis->route.name)
        return;
    const bool as_planned = proof->route == proof->planned_route;
    if (proof->fell_back[0])
        doctor_offer_report(doctor_find(diagnosis, "route-failed",
                                        as_planned ? DOCTOR_INFO : DOCTOR_WARNING,
                                        "The trial had to fall back: %s.", proof->fell_back),
                            "Frames still arrive, more slowly. For a report, use the file from:");
}

static void check_count(doctor_diagnosis *diagnosis) {
    const doctor_listing *listing = &diagnosis->listing;
    const int expected = diagnosis->question.expected_gpus;
    if (expected == DOCTOR_UNKNOWN || expected == listing->count)
        return;
    doctor_finding *finding = doctor_find(diagnosis, "request-unmet", DOCTOR_ERROR,
                                          "CUDA sees %d GPU%s, not the %d expected.",
                                          listing->count, listing->count == 1 ? "" : "s", expected);
    doctor_selection enough = {0};
    for (int i = 0; i < listing->count && enough.count < expected; i++)
        doctor_select(listing, &enough, listing->visible[i]);
    for (int i = 0; i < listing->device_count && enough.count < expected; i++)
        doctor_select(listing, &enough, listing->devices[i]);

    if (diagnosis->scheduler && expected > 0)
        doctor_offer_job(diagnosis, finding, expected);
    else if (enough.count == expected && listing->driver_init == FERRY_INIT_OK &&
             listing->order != FERRY_ORDER_INVALID)
        doctor_offer_selection(diagnosis, finding,
                               "If they are yours to use, this shows that many:", &enough);
    else
        doctor_advise(finding, "Compare the driver's list with the cards that are plugged in:",
                      "nvidia-smi -L; lspci -d 10de:");
}

void doctor_check_request(doctor_diagnosis *diagnosis) {
    check_refusal(diagnosis);
    check_count(diagnosis);
    check_fall_back(diagnosis);
}
