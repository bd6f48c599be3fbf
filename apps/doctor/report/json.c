// The report for scripts. docs/doctor-reference.md lists the keys.
#include "base/json.h"

#include <ferry.h>

#include "doctor/diagnosis/entries.h"
#include "doctor/report/report.h"

static void add_text(cJSON *object, const char *key, const char *text) {
    ferry_json_add(object, key, ferry_json_text(text && *text ? text : NULL));
}

static void add_number(cJSON *object, const char *key, int number) {
    ferry_json_add(object, key, number < 0 ? cJSON_CreateNull() : cJSON_CreateNumber(number));
}

static void add_flag(cJSON *object, const char *key, int flag) {
    ferry_json_add(object, key,
                   flag == DOCTOR_UNKNOWN ? cJSON_CreateNull() : cJSON_CreateBool(flag));
}

static cJSON *append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_plan(const doctor_diagnosis *diagnosis, cJSON *report) {
    const doctor_route *route = &diagnosis->route;
    cJSON *plan = cJSON_AddObjectToObject(report, "plan");
    add_text(plan, "route", route->name);
    add_text(plan, "compute",
             route->ordinal == FERRY_NO_GPU
                 ? NULL
                 : doctor_device_uuid(diagnosis->listing.visible[route->ordinal]));
    add_text(plan, "reason", route->reason ? ferry_reason_word(route->reason) : NULL);
    add_text(plan, "why", route->why);
    add_flag(plan, "proven", route->proven);
}

static void add_findings(const doctor_diagnosis *diagnosis, cJSON *report) {
    cJSON *findings = cJSON_AddArrayToObject(report, "findings");
    for (int i = 0; i < diagnosis->count; i++) {
        const doctor_finding *finding = diagnosis->worst_first[i];
        cJSON *object = append_object(findings);
        add_text(object, "id", finding->id);
        add_text(object, "severity", doctor_severity_name(finding->severity));
        add_text(object, "message", finding->message);
        ferry_json_add(object, "advice", ferry_json_text(finding->advice));
        ferry_json_add(object, "fix", ferry_json_text(finding->fix));
    }
}

static void add_entries(const doctor_listing *listing, cJSON *report) {
    cJSON *entries = cJSON_AddArrayToObject(report, "entries");
    for (int i = 0; i < listing->rules.entry_count; i++) {
        const ferry_entry *entry = &listing->rules.entries[i];
        char text[FERRY_LONGEST_VISIBLE + 1];
        FERRY_SET(text, "%.*s", entry->length, entry->text);
        cJSON *object = append_object(entries);
        ferry_json_add(object, "text", ferry_json_text(text));
        add_text(object, "verdict", doctor_entry_verdict(entry));
        add_text(object, "uuid",
                 entry->candidate == FERRY_NO_GPU
                     ? NULL
                     : doctor_device_uuid(listing->devices[entry->candidate]));
        add_text(object, "meaning", doctor_entry_meaning(listing, entry).text);
    }
}

static void add_gpu(const doctor_diagnosis *diagnosis, const doctor_gpu *gpu, cJSON *object) {
    const doctor_listing *listing = &diagnosis->listing;
    add_number(object, "smi_index", doctor_smi_index(diagnosis->machine, gpu));
    add_number(object, "cuda_ordinal", doctor_listing_ordinal(listing, (doctor_device){gpu, NULL}));
    add_number(object, "egl_index", gpu->egl_index);
    add_text(object, "name", gpu->name);
    add_text(object, "pci", gpu->pci);
    add_text(object, "uuid", gpu->uuid);
    add_text(object, "capability",
             gpu->capability < 0 ? NULL : ferry_format_capability(gpu->capability).text);
    add_number(object, "memory_mib", gpu->memory_mib);
    add_flag(object, "watchdog", gpu->watchdog);
    add_flag(object, "draws", gpu == doctor_display_gpu(diagnosis->machine));
    cJSON *instances = cJSON_AddArrayToObject(object, "mig");
    for (int i = 0; i < gpu->instance_count; i++) {
        cJSON *instance = append_object(instances);
        add_number(instance, "cuda_ordinal",
                   doctor_listing_ordinal(listing, (doctor_device){gpu, &gpu->instances[i]}));
        add_text(instance, "uuid", gpu->instances[i].uuid);
        add_number(instance, "memory_mib", gpu->instances[i].memory_mib);
    }
}

static const char *file_of(const doctor_loaded *library) {
    return library->file[0] ? library->file : library->path;
}

static void add_driver(const doctor_machine *machine, cJSON *report) {
    const doctor_driver *driver = &machine->driver;
    cJSON *object = ferry_json_add(report, "driver",
                                   driver->present ? cJSON_CreateObject() : cJSON_CreateNull());
    if (!driver->present)
        return;
    add_text(object, "version", driver->version);
    add_text(object, "cuda", driver->cuda < 0 ? NULL : ferry_format_cuda(driver->cuda).text);
    add_text(object, "library_file", file_of(&driver->library));
    add_text(object, "nvml_file", file_of(&machine->nvml));
}

void doctor_report_json(const doctor_diagnosis *diagnosis, FILE *file) {
    const doctor_machine *machine = diagnosis->machine;
    const doctor_listing *listing = &diagnosis->listing;
    cJSON *report = ferry_json_begin();
    add_text(report, "program", "ferry-doctor");
    add_text(report, "version", FERRY_VERSION);
    cJSON *visible = cJSON_AddArrayToObject(report, "visible");
    for (int ordinal = 0; ordinal < listing->count; ordinal++)
        cJSON_AddItemToArray(visible,
                             ferry_json_text(doctor_device_uuid(listing->visible[ordinal])));
    add_number(report, "cuda_init", listing->cuda_init);
    add_flag(report, "driver_asked", listing->asked);
    add_plan(diagnosis, report);
    add_findings(diagnosis, report);
    add_entries(listing, report);
    add_text(report, "suggested", diagnosis->suggestion.text);

    cJSON *gpus = cJSON_AddArrayToObject(report, "gpus");
    for (int i = 0; i < machine->gpu_count; i++)
        add_gpu(diagnosis, &machine->gpus[i], append_object(gpus));
    add_driver(machine, report);
    add_text(report, "display", machine->gl.renderer);
    ferry_json_finish(report, file);
}
