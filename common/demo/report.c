#include "demo/report.h"

#include <cjson/cJSON.h>

#include "demo/display/pass.h"

static const char *who_drew(const demo_run *run) {
    if (run->options.draw == DEMO_DRAW_NONE)
        return "none";
    return run->options.draw == DEMO_DRAW_COMPUTE || demo_run_relays(run) ? "compute" : "display";
}

static const char *kind_of_passes(const demo_run *run) {
    if (run->options.draw == DEMO_DRAW_NONE)
        return NULL;
    return demo_passes_are_compute() ? "compute" : "fragment";
}

static bool add_text(cJSON *report, const char *key, const char *text) {
    return text ? cJSON_AddStringToObject(report, key, text) : cJSON_AddNullToObject(report, key);
}

// cJSON writes NaN, which here means "not measured", as null.
static bool add_number(cJSON *report, const char *key, double number) {
    return cJSON_AddNumberToObject(report, key, number) != NULL;
}

static bool add_settings(cJSON *report, const demo_run *run) {
    cJSON *settings = cJSON_AddObjectToObject(report, "settings");
    bool added = settings != NULL;
    for (const demo_param *param = run->demo->params; added && param->name; param++) {
        const double value = demo_param_get(param, run->settings);
        added = param->kind == DEMO_CHOICE
                    ? add_text(settings, param->name, demo_param_choice(param, (int)value).text)
                    : add_number(settings, param->name, value);
    }
    return added;
}

static bool fill(cJSON *report, const demo_run *run, double verify_error, demo_verdict verdict) {
    const ferry_info *info = run->info;
    return add_text(report, "program", run->demo->name) &&
           add_text(report, "version", FERRY_VERSION) && add_text(report, "route", info->route) &&
           add_text(report, "staging", info->staging) && add_text(report, "why", info->why) &&
           add_text(report, "draw", who_drew(run)) && add_text(report, "compute", info->compute) &&
           add_text(report, "compute_uuid", info->compute_uuid) &&
           add_text(report, "display", run->window ? run->window_renderer : info->display) &&
           add_text(report, "renderer", info->display) &&
           add_text(report, "passes", kind_of_passes(run)) &&
           add_number(report, "frames", (double)run->frames) &&
           add_number(report, "bytes_per_frame", (double)run->last_frame.bytes) &&
           add_number(report, "frame_ms", demo_samples_median(&run->frame_ms)) &&
           add_number(report, "step_ms", demo_samples_median(&run->stopwatch.step_ms)) &&
           add_number(report, "verify_error", verify_error) &&
           add_text(report, "verdict", demo_verdict_name(verdict)) &&
           add_text(report, "quality", demo_quality_name(run->quality)) &&
           (!run->layout.gauge || add_number(report, run->layout.gauge, run->gauge)) &&
           add_settings(report, run);
}

bool demo_report_save(const demo_run *run, double verify_error, demo_verdict verdict) {
    cJSON *report = cJSON_CreateObject();
    char *text = report && fill(report, run, verify_error, verdict) ? cJSON_Print(report) : NULL;
    cJSON_Delete(report);
    if (!text)
        return DEMO_FAIL("out of memory for the report");
    demo_output output;
    const bool opened = demo_output_open(&output, run->options.report);
    if (opened)
        fprintf(output.file, "%s\n", text);
    cJSON_free(text);
    return opened && demo_output_commit(&output);
}
