// Where the outcome is not what was asked for, or not what was predicted.
#include "doctor/findings/findings.h"

static void add_answer(doctor_diagnosis *self, const doctor_observed *answer) {
    if (answer->cuda_init != FERRY_INIT_OK)
        DOCTOR_ADD(self, "error %d", answer->cuda_init);
    else if (answer->count == 0)
        DOCTOR_ADD(self, "no GPU");
    for (int i = 0; i < answer->count && answer->cuda_init == FERRY_INIT_OK; i++)
        DOCTOR_ADD(self, "%s%s", i > 0 ? "," : "", answer->visible[i]);
}

void doctor_check_prediction(doctor_diagnosis *self) {
    const doctor_observed *observed = &self->machine->observed,
                          *predicted = &self->listing.predicted;
    bool agree = observed->cuda_init == predicted->cuda_init && observed->count == predicted->count;
    for (int i = 0; agree && i < observed->count; i++)
        agree = strcasecmp(observed->visible[i], predicted->visible[i]) == 0;
    // Which of two faults a broken driver reports first is no matter of the rules.
    const int init = self->listing.driver_init;
    const bool broken = init != FERRY_INIT_OK && observed->cuda_init != FERRY_INIT_OK;
    if (!self->listing.asked || agree || broken || init == DOCTOR_UNKNOWN)
        return;
    doctor_find(self, "prediction-differs", DOCTOR_WARNING,
                "THE DRIVER DISAGREES WITH FERRY'S RULES. It gives ");
    add_answer(self, observed);
    DOCTOR_ADD(self, ", where they predict ");
    add_answer(self, predicted);
    DOCTOR_ADD(
        self,
        ". The table and the route follow the driver; what is said of each entry may be wrong.");
    if (self->question.file)
        DOCTOR_ADD(self, " If the file was edited, delete its \"observed\" and \"proof\", which "
                         "describe the machine as it was saved.");
    doctor_offer_report(self, "An MPS daemon renumbers GPUs. If none is running, please report "
                              "this, with the file from:");
}

static void offer_usable_device(doctor_diagnosis *self) {
    doctor_offer_program(self,
                         "See what Ferry would choose by itself:", "ferry-doctor --device auto");
    // Only one GPU was tried, and it may have failed for a reason that the plan does not know.
    const char *tried = self->route.proof ? self->route.proof->planned_compute : "";
    for (int i = self->listing.count - 1; i >= 0; i--)
        if (!self->route.plan.gpus[i] && strcmp(doctor_listing_uuid(&self->listing, i), tried) != 0)
            doctor_offer_program(self,
                                 ferry_sprintf("Ask for one that can be used, such as %s:",
                                               self->route.seen.gpus[i].name)
                                     .text,
                                 ferry_sprintf("ferry-doctor --device %d", i).text);
}

static void find_refusal(doctor_diagnosis *self, const char *named) {
    const doctor_route *route = &self->route;
    if (!named && route->proof && route->proof->error[0]) {
        doctor_find(self, "route-failed", DOCTOR_WARNING, "The test pattern could not be sent: %s.",
                    route->why.text);
        doctor_offer_report(self, "Please report this, with the file from:");
        return;
    }
    if (named)
        doctor_find(self, "request-unmet", DOCTOR_ERROR, "--device %s cannot be met: %s.",
                    ferry_quote(named).text, route->why.text);
    else
        doctor_find(self, "request-unmet", DOCTOR_WARNING,
                    "Ferry's programs would refuse to start: %s.", route->why.text);
    if (named && !route->follows_variables)
        offer_usable_device(self);
    else
        doctor_advise(self, "Let Ferry choose:",
                      "export FERRY_ROUTE=auto FERRY_DEVICE=auto FERRY_STAGING=auto");
}

static void find_other_count(doctor_diagnosis *self, int expected) {
    const doctor_listing *listing = &self->listing;
    doctor_find(self, "request-unmet", DOCTOR_ERROR, "CUDA sees %d GPU%s, not the %d expected.",
                listing->count, listing->count == 1 ? "" : "s", expected);
    doctor_selection enough = {0};
    for (int i = 0; i < listing->count && enough.count < expected; i++)
        doctor_select(listing, &enough, listing->visible[i]);
    for (int i = 0; i < listing->device_count && enough.count < expected; i++)
        doctor_select(listing, &enough, listing->devices[i]);

    if (self->scheduler && expected > 0)
        doctor_offer_job(self, expected);
    else if (enough.count == expected && listing->driver_init == FERRY_INIT_OK &&
             listing->order != FERRY_ORDER_INVALID)
        doctor_offer_selection(self, "If they are yours to use, this shows that many:", &enough);
    else
        doctor_advise(self, "Compare the driver's list with the cards that are plugged in:",
                      "nvidia-smi -L; lspci -d 10de:");
}

void doctor_check_request(doctor_diagnosis *self) {
    const doctor_question *asked = &self->question;
    const doctor_proof *proof = self->route.proof;
    const char *named =
        asked->device && strcasecmp(asked->device, "auto") != 0 ? asked->device : NULL;
    if (!self->route.name && (named || !asked->without_display))
        find_refusal(self, named);
    if (self->route.name && named && !proof && self->machine->failure_count > 0) {
        doctor_find(self, "request-unmet", DOCTOR_ERROR,
                    "--device %s could not be tried, since a probe failed.",
                    ferry_quote(named).text);
        doctor_offer_report(self, "See to that first. For a report, use the file from:");
    }
    if (asked->expected_gpus != DOCTOR_UNKNOWN && asked->expected_gpus != self->listing.count)
        find_other_count(self, asked->expected_gpus);
    if (self->route.name && proof && proof->fell_back[0]) {
        doctor_find(self, "route-failed",
                    proof->route == proof->planned_route ? DOCTOR_INFO : DOCTOR_WARNING,
                    "The trial had to fall back: %s.", proof->fell_back);
        doctor_offer_report(self,
                            "Frames still arrive, more slowly. For a report, use the file from:");
    }
}
