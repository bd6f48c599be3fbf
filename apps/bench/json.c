// The results for scripts. docs/bench.md lists the keys.
#include <cjson/cJSON.h>
#include <ferry.h>

#include "bench/results.h"

// cJSON gives NULL when it is out of memory, and takes NULL as an object that cannot be added to.
static cJSON *add_entry(cJSON *list, const bench_row *row) {
    cJSON *entry = cJSON_CreateObject();
    if (cJSON_AddItemToArray(list, entry))
        return cJSON_AddStringToObject(entry, "route", row->name) ? entry : NULL;
    cJSON_Delete(entry);
    return NULL;
}

static bool add_cell(cJSON *timed, cJSON *unavailable, const bench_results *results,
                     const bench_row *row, int size) {
    const bench_cell *cell = &row->cells[size];
    cJSON *entry = add_entry(cell->failure[0] ? unavailable : timed, row);
    if (!cJSON_AddNumberToObject(entry, "bytes", (double)results->sizes[size]))
        return false;
    if (cell->failure[0])
        return cJSON_AddStringToObject(entry, "reason", cell->failure) &&
               cJSON_AddBoolToObject(entry, "failed", cell->faulty);
    return cJSON_AddNumberToObject(entry, "us", cell->us) &&
           cJSON_AddBoolToObject(entry, "verified", cell->verified) &&
           cJSON_AddNumberToObject(entry, "gb_per_s", bench_gb_per_s(results, row, size)) &&
           cJSON_AddNumberToObject(entry, "share_of_link",
                                   bench_share_of_link(results, row, size)) &&
           cJSON_AddNumberToObject(entry, "delay_frames", cell->delay) &&
           (!row->note || cJSON_AddStringToObject(entry, "note", row->note)) &&
           (!cell->staging || cJSON_AddStringToObject(entry, "staging", cell->staging));
}

static bool fill(cJSON *report, const bench_results *results) {
    bool complete = cJSON_AddStringToObject(report, "program", "ferry-bench") &&
                    cJSON_AddStringToObject(report, "version", FERRY_VERSION) &&
                    cJSON_AddStringToObject(report, "compute", results->compute) &&
                    cJSON_AddStringToObject(report, "display", results->display) &&
                    cJSON_AddBoolToObject(report, "read_in_place", results->read_in_place) &&
                    cJSON_AddNumberToObject(report, "depth", results->depth);
    cJSON *timed = cJSON_AddArrayToObject(report, "results");
    cJSON *unavailable = cJSON_AddArrayToObject(report, "unavailable");
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++) {
        if (row->unavailable[0])
            complete &= cJSON_AddStringToObject(add_entry(unavailable, row), "reason",
                                                row->unavailable) != NULL;
        for (int size = 0; size < results->size_count && !row->unavailable[0]; size++)
            complete &= add_cell(timed, unavailable, results, row, size);
    }
    return complete && timed && unavailable;
}

bool bench_print_json(const bench_results *results, FILE *file) {
    cJSON *report = cJSON_CreateObject();
    char *text = fill(report, results) ? cJSON_Print(report) : NULL;
    cJSON_Delete(report);
    if (text)
        fprintf(file, "%s\n", text);
    cJSON_free(text);
    return text != NULL;
}
