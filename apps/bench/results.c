#include "bench/results.h"

#include <math.h>

#include "base/json.h"
#include "base/spell.h"

double bench_gb_per_s(const bench_results *results, const bench_row *row, int size) {
    const bench_cell *cell = &row->cells[size];
    return cell->verified && results->load.draw_ms == 0
               ? (double)results->sizes[size] / cell->us / 1e3
               : (double)NAN;
}

static double share_of_link(const bench_results *results, const bench_row *row, int size) {
    return bench_gb_per_s(results, row, size) / bench_gb_per_s(results, results->rows, size);
}

const char *bench_reading_label(const bench_results *results) {
    if (results->load.image)
        return "reads two texels of each frame";
    return results->read_in_place ? "reads two words of each frame, in place"
                                  : "copies each frame whole";
}

ferry_message bench_size_label(size_t bytes) {
    const bool in_mib = bytes % (1U << 20U) == 0;
    ferry_message label;
    FERRY_SET(label.text, "%zu %s", bytes >> (in_mib ? 20U : 10U), in_mib ? "MiB" : "KiB");
    return label;
}

ferry_message bench_number_label(double number) {
    ferry_message label = {"-"};
    if (isfinite(number))
        FERRY_SET(label.text, "%.*f", (number < 99.95) + (number < 9.995), number);
    return label;
}

// ---- For people: a block for each size, then what the machine lacks -----------------------------

static void print_cell(const bench_results *results, const bench_row *row, int size, FILE *file) {
    const bench_cell *cell = &row->cells[size];
    if (cell->problem.reason) {
        fprintf(file, "  %-14s %s: %s\n", row->name, cell->failed ? "FAILED" : "unavailable",
                cell->problem.why);
        return;
    }
    char share[32] = "-", delay[32] = "-";
    if (isfinite(share_of_link(results, row, size)))
        FERRY_SET(share, "%.0f%%", 100 * share_of_link(results, row, size));
    if (row != results->rows)
        FERRY_SET(delay, "%d", cell->delay);
    fprintf(file, "  %-14s %10s %8s %8s %6s  %s%s%s\n", row->name,
            bench_number_label(cell->us).text,
            bench_number_label(bench_gb_per_s(results, row, size)).text, share, delay,
            cell->verified ? "right" : "WRONG", row->note ? "; " : "", row->note ? row->note : "");
}

void bench_print_table(const bench_results *results, FILE *file) {
    const bench_row *end = results->rows + results->row_count;
    fprintf(file, "Compute  %s\n", ferry_printable(results->compute).text);
    fprintf(file, "Display  %s, which %s\nDepth    %d, on every route\n",
            ferry_printable(results->display).text, bench_reading_label(results),
            results->load.depth);
    const bench_load *load = &results->load;
    if (load->image || load->channels > 1)
        fprintf(file, "Frame    %d %s%s\n", load->channels,
                load->image ? "RGBA8 texture" : "buffer", load->channels > 1 ? "s" : "");
    if (load->draw_ms > 0)
        fprintf(file, "Drawing  %g ms a frame, and the times are what is added to that\n",
                load->draw_ms);
    int lacking = 0;
    for (const bench_row *row = results->rows; row < end; row++)
        lacking += row->unavailable.reason != NULL;
    for (int size = 0; size < results->size_count && lacking < results->row_count; size++) {
        fprintf(file, "\n%-16s %10s %8s %8s %6s  %s\n", bench_size_label(results->sizes[size]).text,
                "us/frame", "GB/s", "of link", "delay", "contents");
        for (const bench_row *row = results->rows; row < end; row++)
            if (!row->unavailable.reason)
                print_cell(results, row, size, file);
    }
    fputs(lacking ? "\nUnavailable\n" : "", file);
    for (const bench_row *row = results->rows; row < end; row++)
        if (row->unavailable.reason)
            fprintf(file, "  %-14s %s\n", row->name, ferry_printable(row->unavailable.why).text);
}

// ---- For scripts --------------------------------------------------------------------------------

static cJSON *add_entry(cJSON *report, const bench_row *row, const bench_problem *problem) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_GetObjectItem(report, problem->reason ? "unavailable" : "results"),
                         entry);
    ferry_json_add_text(entry, "route", row->name);
    if (problem->reason) {
        ferry_json_add_text(entry, "reason_id", problem->reason);
        ferry_json_add_text(entry, "reason", problem->why);
    }
    return entry;
}

static void add_cell(cJSON *report, const bench_results *results, const bench_row *row, int size) {
    const bench_cell *cell = &row->cells[size];
    cJSON *entry = add_entry(report, row, &cell->problem);
    ferry_json_add_number(entry, "bytes", (double)results->sizes[size]);
    if (cell->problem.reason) {
        cJSON_AddBoolToObject(entry, "failed", cell->failed);
        return;
    }
    ferry_json_add_number(entry, "us", cell->us);
    cJSON_AddBoolToObject(entry, "verified", cell->verified);
    ferry_json_add_number(entry, "gb_per_s", bench_gb_per_s(results, row, size));
    ferry_json_add_number(entry, "share_of_link", share_of_link(results, row, size));
    ferry_json_add_number(entry, "delay_frames", cell->delay);
    if (row->note)
        ferry_json_add_text(entry, "note", row->note);
    if (cell->staging)
        ferry_json_add_text(entry, "staging", cell->staging);
}

void bench_print_json(const bench_results *results, FILE *file) {
    cJSON *report = ferry_json_begin();
    ferry_json_add_text(report, "program", "ferry-bench");
    ferry_json_add_text(report, "version", FERRY_VERSION);
    ferry_json_add_text(report, "compute", results->compute);
    ferry_json_add_text(report, "display", results->display);
    cJSON_AddBoolToObject(report, "read_in_place", results->read_in_place);
    ferry_json_add_number(report, "depth", results->load.depth);
    cJSON_AddBoolToObject(report, "image", results->load.image);
    ferry_json_add_number(report, "channels", results->load.channels);
    ferry_json_add_number(report, "draw_ms", results->load.draw_ms);
    cJSON_AddArrayToObject(report, "results");
    cJSON_AddArrayToObject(report, "unavailable");
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++) {
        if (row->unavailable.reason)
            add_entry(report, row, &row->unavailable);
        for (int size = 0; size < results->size_count && !row->unavailable.reason; size++)
            add_cell(report, results, row, size);
    }
    ferry_json_finish(report, file);
}
