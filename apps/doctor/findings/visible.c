// What is wrong with CUDA_VISIBLE_DEVICES.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "doctor/diagnosis/entries.h"
#include "doctor/findings/findings.h"

// Slurm writes NoDevFiles for a job with no GPU, and HTCondor writes 10000.
static bool job_has_no_gpu(const doctor_diagnosis *diagnosis) {
    const doctor_listing *listing = &diagnosis->listing;
    const char *value = listing->value;
    if (value && strcmp(value, "NoDevFiles") == 0)
        return true;
    if (!diagnosis->scheduler || doctor_env(diagnosis, "SLURM_JOB_GPUS") ||
        doctor_env(diagnosis, "SLURM_STEP_GPUS"))
        return false;
    // A job that is confined to its own devices sees none at all.
    return listing->driver_init == FERRY_INIT_NO_DEVICE ||
           (value && (!*value || strcmp(value, "10000") == 0 || strcmp(value, "none") == 0));
}

static void find_no_gpu_in_job(doctor_diagnosis *diagnosis) {
    doctor_finding *finding = doctor_find(
        diagnosis, "scheduler-no-gpu", doctor_blocking(diagnosis), "%s gave this job no GPU",
        diagnosis->scheduler ? diagnosis->scheduler->name : "The scheduler");
    if (diagnosis->listing.value)
        FERRY_APPEND(finding->message, ", which is what " DOCTOR_VISIBLE "=%s means",
                     ferry_quote(diagnosis->listing.value).text);
    FERRY_APPEND(finding->message, ". Any that you can see belong to other jobs.");
    doctor_offer_job(diagnosis, finding, 1);
}

// GPUs that were given by UUID may have any number on the host.
static bool may_have_been_given(const char *given, uint32_t number) {
    if (!isdigit((unsigned char)*given))
        return strcmp(given, "all") != 0;
    for (const char *next = given; *next; next += strspn(next, ",")) {
        if (strtoul(next, NULL, 10) == number)
            return true;
        next += strcspn(next, ",");
    }
    return false;
}

static bool is_host_number(const doctor_diagnosis *diagnosis, const ferry_entry *entry) {
    const char *given = doctor_env(diagnosis, DOCTOR_CONTAINER_GPUS);
    return diagnosis->machine->os.container == DOCTOR_YES && given &&
           entry->verdict == FERRY_ENTRY_NO_MATCH && entry->is_number &&
           entry->number < FERRY_MAX_GPUS && may_have_been_given(given, entry->number);
}

static const char *id_for(const doctor_diagnosis *diagnosis, const ferry_entry *stop) {
    if (stop->verdict == FERRY_ENTRY_REPEATS)
        return "visible-duplicate";
    if (stop->verdict == FERRY_ENTRY_AMBIGUOUS)
        return "visible-ambiguous";
    if (is_host_number(diagnosis, stop))
        return "container-renumbered";
    return diagnosis->listing.rules.count > 0 ? "visible-truncated" : "visible-none";
}

static doctor_finding *find_entry(doctor_diagnosis *diagnosis, const char *id,
                                  doctor_severity severity, const ferry_entry *entry) {
    const doctor_listing *listing = &diagnosis->listing;
    doctor_finding *finding =
        doctor_find(diagnosis, id, severity, "In " DOCTOR_VISIBLE ", %s %s",
                    doctor_entry_quoted(entry).text, doctor_entry_meaning(listing, entry).text);
    doctor_offer_meant(diagnosis, finding, listing->value);
    return finding;
}

static void check_stop(doctor_diagnosis *diagnosis) {
    const ferry_visibility *rules = &diagnosis->listing.rules;
    const ferry_entry *stop = doctor_entry_that_stops(&diagnosis->listing);
    if (!stop)
        return;
    doctor_finding *finding =
        find_entry(diagnosis, id_for(diagnosis, stop),
                   rules->count == 0 ? doctor_blocking(diagnosis) : DOCTOR_WARNING, stop);
    if (stop->verdict == FERRY_ENTRY_REPEATS)
        FERRY_APPEND(finding->message, ", so CUDA fails with error 101.");
    else if (rules->count == 0)
        FERRY_APPEND(finding->message, ", so CUDA sees no GPU and fails with error 100.");
    else
        FERRY_APPEND(finding->message, ", so CUDA drops it and all after it, and sees %d GPU%s.",
                     rules->count, rules->count == 1 ? "" : "s");
    if (is_host_number(diagnosis, stop))
        FERRY_APPEND(finding->message,
                     " A container numbers its GPUs from 0, whatever their numbers on the host.");
}

static bool ignores_only_spaces(const ferry_entry *entry) {
    const size_t ignored = (size_t)(entry->length - entry->length_read);
    return !entry->wraps && strspn(entry->text + entry->length_read, " \t") >= ignored;
}

// "GPU-0" selects the GPU whose UUID begins with 0, which is seldom GPU 0.
static bool is_number_taken_for_uuid(const doctor_diagnosis *diagnosis, const ferry_entry *entry) {
    if (entry->verdict != FERRY_ENTRY_SELECTS || entry->length != (int)strlen("GPU-0") ||
        strncmp(entry->text, "GPU-", 4) != 0 || !isdigit((unsigned char)entry->text[4]))
        return false;
    const int number = entry->text[4] - '0';
    const doctor_gpu *selected = diagnosis->listing.devices[entry->candidate].gpu;
    return number < diagnosis->machine->gpu_count &&
           number != doctor_smi_index(diagnosis->machine, selected);
}

static void check_entries(doctor_diagnosis *diagnosis) {
    const ferry_visibility *rules = &diagnosis->listing.rules;
    const ferry_entry *junk = NULL, *displaced = NULL, *mistaken = NULL;
    for (const ferry_entry *next = rules->entries; next < rules->entries + rules->entry_count;
         next++) {
        if (doctor_entry_has_junk(next) && (!junk || ignores_only_spaces(junk)))
            junk = next;
        if (next->verdict == FERRY_ENTRY_DISPLACED && !displaced)
            displaced = next;
        if (is_number_taken_for_uuid(diagnosis, next) && !mistaken)
            mistaken = next;
    }
    if (junk) {
        const doctor_severity severity = ignores_only_spaces(junk) ? DOCTOR_INFO : DOCTOR_WARNING;
        doctor_finding *finding = find_entry(diagnosis, "visible-junk", severity, junk);
        FERRY_APPEND(finding->message, "%s",
                     severity == DOCTOR_INFO || junk->wraps
                         ? "."
                         : ". CUDA knows no ranges, and no separator but the comma.");
    } else if (mistaken) {
        doctor_finding *finding = find_entry(diagnosis, "visible-junk", DOCTOR_WARNING, mistaken);
        FERRY_APPEND(finding->message,
                     ". What follows GPU- is the beginning of a UUID, not a GPU's number.");
    }
    if (displaced && !doctor_has_found(diagnosis, "visible-truncated")) {
        doctor_finding *finding =
            find_entry(diagnosis, "visible-truncated", DOCTOR_WARNING, displaced);
        FERRY_APPEND(finding->message, ".");
    }
}

void doctor_check_visible(doctor_diagnosis *diagnosis) {
    const doctor_listing *listing = &diagnosis->listing;
    const bool no_gpu_in_job = job_has_no_gpu(diagnosis);
    if (no_gpu_in_job)
        find_no_gpu_in_job(diagnosis);
    if (doctor_is_switched_off(listing->value)) {
        doctor_find(diagnosis, "visible-disabled", DOCTOR_INFO,
                    DOCTOR_VISIBLE "=%s switches CUDA off, presumably on purpose.",
                    ferry_quote(listing->value).text);
        return;
    }
    // With no GPU to name, no value is better than another.
    if (no_gpu_in_job || listing->device_count == 0)
        return;
    if (listing->rules.too_long)
        doctor_offer_meant(diagnosis,
                           doctor_find(diagnosis, "visible-junk", DOCTOR_WARNING,
                                       DOCTOR_VISIBLE " is longer than %d bytes, so the driver "
                                                      "ignores it and shows every GPU.",
                                       FERRY_LONGEST_VISIBLE),
                           listing->value);
    check_stop(diagnosis);
    check_entries(diagnosis);
}
