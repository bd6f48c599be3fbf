// The report for scripts. docs/doctor-reference.md lists the keys.
#include "base/json.h"

#include <ferry.h>
#include <math.h>

#include "doctor/report/report.h"

// In these three, what is not known becomes null.
static void add_text(cJSON *object, const char *key, const char *text) {
    ferry_json_add_text(object, key, text && *text ? text : NULL);
}

static void add_number(cJSON *object, const char *key, int number) {
    ferry_json_add_number(object, key, number < 0 ? (double)NAN : number);
}

static void add_flag(cJSON *object, const char *key, int flag) {
    ferry_json_add(object, key, flag < 0 ? cJSON_CreateNull() : cJSON_CreateBool(flag));
}

static cJSON *append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_plan(const doctor_diagnosis *diagnosis, cJSON *plan) {
    const doctor_route *route = &diagnosis->route;
    add_text(plan, "route", route->name);
    add_text(plan, "compute", doctor_listing_uuid(&diagnosis->listing, route->ordinal));
    add_text(plan, "reason", route->reason ? ferry_reason_word(route->reason) : NULL);
    add_text(plan, "why", route->why.text);
    add_flag(plan, "proven", route->proven);
}

static void add_finding(const doctor_finding *finding, cJSON *object) {
    ferry_json_add_text(object, "id", finding->id);
    ferry_json_add_text(object, "severity", doctor_severity_names[finding->severity]);
    ferry_json_add_text(object, "message", finding->message);
    ferry_json_add_text(object, "advice", finding->advice);
    ferry_json_add_text(object, "fix", finding->fix);
}

static void add_entry(const doctor_listing *listing, const ferry_entry *entry, cJSON *object) {
    static const char *const verdicts[] = {
        [FERRY_ENTRY_SELECTS] = "selects",       [FERRY_ENTRY_DISPLACED] = "displaced",
        [FERRY_ENTRY_REPEATS] = "repeats",       [FERRY_ENTRY_MALFORMED] = "malformed",
        [FERRY_ENTRY_OTHER_KIND] = "other-kind", [FERRY_ENTRY_NO_MATCH] = "no-match",
        [FERRY_ENTRY_AMBIGUOUS] = "ambiguous",   [FERRY_ENTRY_UNREAD] = "unread",
    };
    const int named = entry->candidate;
    char text[FERRY_LONGEST_VISIBLE + 1];
    FERRY_SET(text, "%.*s", entry->length, entry->text);
    ferry_json_add_text(object, "text", text);
    add_text(object, "verdict", verdicts[entry->verdict]);
    add_text(object, "uuid",
             named == FERRY_NO_GPU ? NULL : doctor_device_uuid(listing->devices[named]));
    add_text(object, "meaning", doctor_entry_meaning(listing, entry).text);
}

static void add_gpu(const doctor_listing *listing, const doctor_gpu *gpu, cJSON *object) {
    add_number(object, "smi_index", doctor_smi_index(listing->machine, gpu));
    add_number(object, "cuda_ordinal", doctor_listing_ordinal(listing, (doctor_device){gpu, NULL}));
    add_number(object, "egl_index", gpu->egl_index);
    add_text(object, "name", gpu->name);
    add_text(object, "pci", gpu->pci);
    add_text(object, "uuid", gpu->uuid);
    add_text(object, "capability",
             gpu->capability < 0 ? NULL : ferry_format_capability(gpu->capability).text);
    add_number(object, "memory_mib", gpu->memory_mib);
    add_flag(object, "watchdog", gpu->watchdog);
    add_flag(object, "draws", gpu == doctor_display_gpu(listing->machine));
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

static cJSON *describe_driver(const doctor_machine *machine) {
    const doctor_driver *driver = &machine->driver;
    cJSON *object = cJSON_CreateObject();
    add_text(object, "version", driver->version);
    add_text(object, "cuda", driver->cuda < 0 ? NULL : ferry_format_cuda(driver->cuda).text);
    add_text(object, "library_file", file_of(&driver->library));
    add_text(object, "nvml_file", file_of(&machine->nvml));
    return object;
}

void doctor_report_json(const doctor_diagnosis *diagnosis, FILE *file) {
    const doctor_machine *machine = diagnosis->machine;
    const doctor_listing *listing = &diagnosis->listing;
    cJSON *report = ferry_json_begin();
    add_text(report, "program", "ferry-doctor");
    add_text(report, "version", FERRY_VERSION);
    cJSON *visible = cJSON_AddArrayToObject(report, "visible");
    for (int ordinal = 0; ordinal < listing->count; ordinal++)
        cJSON_AddItemToArray(visible, ferry_json_text(doctor_listing_uuid(listing, ordinal)));
    add_number(report, "cuda_init", listing->cuda_init);
    add_flag(report, "driver_asked", listing->asked);
    add_plan(diagnosis, cJSON_AddObjectToObject(report, "plan"));
    cJSON *findings = cJSON_AddArrayToObject(report, "findings");
    for (int i = 0; i < diagnosis->count; i++)
        add_finding(&diagnosis->findings[i], append_object(findings));
    cJSON *entries = cJSON_AddArrayToObject(report, "entries");
    for (int i = 0; i < listing->rules.entry_count; i++)
        add_entry(listing, &listing->rules.entries[i], append_object(entries));
    add_text(report, "suggested", diagnosis->suggestion.text);

    cJSON *gpus = cJSON_AddArrayToObject(report, "gpus");
    for (int i = 0; i < machine->gpu_count; i++)
        add_gpu(listing, &machine->gpus[i], append_object(gpus));
    ferry_json_add(report, "driver",
                   machine->driver.present ? describe_driver(machine) : cJSON_CreateNull());
    add_text(report, "display", machine->gl.renderer);
    ferry_json_finish(report, file);
}
