#include "bench/survey.h"

#include <stdlib.h>
#include <string.h>

#include "bench/measure.h"
#include "demo/demo.h"
#include "plan/words.h"

#if FERRY_WITH_CUDA
#define BASELINE(carrier) (&(carrier))
#else
#define BASELINE(carrier) NULL // never reached, since no GPU opens
#endif

typedef struct contender {
    const char *name;
    const bench_carrier *carrier;
    const char *route; // NULL for a baseline
    bool by_upload;
} contender;

// In the order of BENCH_ROW_CHOICES.
static const contender contenders[] = {
    {"link", BASELINE(bench_link_alone)},
    {"naive", BASELINE(bench_naive)},
    {"direct", &bench_by_channel, "direct"},
    {"imported", &bench_by_channel, "imported"},
    {"peer", &bench_by_channel, "peer"},
    {"staged", &bench_by_channel, "staged"},
    {"staged-upload", &bench_by_channel, "staged", true},
    {"cpu", &bench_by_channel, "cpu"},
};
_Static_assert(FERRY_COUNT(contenders) <= BENCH_MOST_ROWS, "each needs a row");

// Every row computes where Ferry would by itself, so that they can be compared.
typedef struct computer {
    char ordinal[16];
    bool draws_too;
    char no_gpu[FERRY_MESSAGE_SIZE];
} computer;

static bool choose_computer(const bench_survey *survey, computer *chosen, bench_results *results) {
    ferry *link = NULL;
    const ferry_desc desc = {survey->get_proc_address, "auto", survey->device, .accept_cpu = true};
    if (!ferry_succeeded(ferry_open(&desc, &link)))
        return false;
    const ferry_info *info = ferry_get_info(link);
    FERRY_SET(results->compute, "%s", info->compute);
    FERRY_SET(results->display, "%s", info->display);
    results->read_in_place = info->software_gl;
    chosen->draws_too = strcmp(info->route, "direct") == 0;
    FERRY_SET(chosen->ordinal, "%d", info->device);
    FERRY_SET(chosen->no_gpu, "%s", info->on_device ? "" : info->why);
    ferry_close(link);
    return true;
}

static ferry *open_for(const bench_survey *survey, const computer *chosen, const contender *who,
                       bench_row *row) {
    const bool on_cpu = who->route && strcmp(who->route, "cpu") == 0;
    if (chosen->no_gpu[0] && !on_cpu) {
        FERRY_SET(row->unavailable, "%s", chosen->no_gpu);
        return NULL;
    }
    setenv("FERRY_STAGING", who->by_upload ? "upload" : "auto", 1);
    const ferry_desc desc = {survey->get_proc_address, who->route ? who->route : "auto",
                             on_cpu ? "auto" : chosen->ordinal, .accept_cpu = on_cpu};
    ferry *link = NULL;
    if (ferry_open(&desc, &link) != FERRY_OK) {
        // Every route gets its turn here, so advice to take another is left out.
        const char *error = ferry_last_error(), *advice = strstr(error, FERRY_OTHER_ROUTE);
        FERRY_SET(row->unavailable, "%.*s",
                  (int)(advice ? (size_t)(advice - error) : strlen(error)), error);
    }
    return link;
}

static const char *note_on(const contender *who, const computer *chosen, const ferry_info *info) {
    if (strcmp(who->name, "peer") == 0 && chosen->draws_too)
        return "one GPU is at both ends; --device can name another";
    if (strcmp(who->name, "staged") == 0 && strcmp(info->staging, "upload") == 0)
        return "uploaded, since CUDA cannot lock GL's memory";
    return NULL;
}

bool bench_run_survey(const bench_survey *survey, bench_results *results) {
    computer chosen;
    if (!choose_computer(survey, &chosen, results))
        return false;
    for (size_t i = 0; i < FERRY_COUNT(contenders); i++) {
        const contender *who = &contenders[i];
        if (i > 0 && survey->only > 0 && (size_t)survey->only != i + 1)
            continue;
        ferry_progress("route", (int64_t)i, FERRY_COUNT(contenders));
        bench_row *row = &results->rows[results->row_count++];
        row->name = who->name;
        row->baseline = !who->route;
        ferry *link = open_for(survey, &chosen, who, row);
        for (int size = 0; size < results->size_count && link; size++)
            bench_measure(who->carrier, link, results->sizes[size], results->depth, survey->seconds,
                          &row->cells[size]);
        if (link)
            row->note = note_on(who, &chosen, ferry_get_info(link));
        ferry_close(link);
    }
    ferry_progress_end();
    return true;
}
