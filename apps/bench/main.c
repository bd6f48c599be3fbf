// ferry-bench: times verified frames on every route that the machine has.
#include <stdlib.h>

#include "base/output.h"
#include "bench/survey.h"
#include "demo/demo.h"
#include "display/gl.h"
#include "display/headless.h"
#include "display/window.h"

typedef struct options {
    bool headless;
    bool mesa;
    const char *device;
    int route;
    int64_t kibibytes;
    int64_t depth;
    double seconds;
    bool json;
    const char *chart;
    bool help;
    bool version;
} options;

#define FIELD(name) offsetof(options, name)

static const ferry_param params[] = {
    {"headless", PARAM_SWITCH, FIELD(headless),
     .help = "use EGL on the compute GPU, and not the display's GL"},
    {"mesa", PARAM_SWITCH, FIELD(mesa), .help = "use EGL on Mesa: the mixed case, with no display"},
    {"device", PARAM_TEXT, FIELD(device), "auto|display|fastest|ORDINAL|UUID|PCI",
     .help = "the compute GPU (default FERRY_DEVICE, or auto)"},
    {"route", PARAM_CHOICE, FIELD(route), BENCH_ROW_CHOICES, "all",
     .help = "time only this, and the link"},
    {"kib", PARAM_INTEGER, FIELD(kibibytes), "N", NULL, 1, 1 << 20, "time only frames of N KiB"},
    {"depth", PARAM_INTEGER, FIELD(depth), "N", "3", 1, FERRY_MAX_DEPTH,
     "slots in every route's ring"},
    {"seconds", PARAM_REAL, FIELD(seconds), "S", "0.3", 0.001, 60,
     "how long to time each route at each size"},
    {"json", PARAM_SWITCH, FIELD(json), .help = "print JSON in place of the table"},
    {"chart", PARAM_TEXT, FIELD(chart), "F.svg", .help = "also save a chart"},
    {"help", PARAM_SWITCH, FIELD(help), .help = "print this"},
    {"version", PARAM_SWITCH, FIELD(version), .help = "print the version"},
    {0},
};

static void print_help(void) {
    printf(
        "Usage: ferry-bench [FLAG]...\n"
        "Times frames of 64 KiB, 1, 16 and 128 MiB on every route, and checks their contents.\n\n");
    ferry_params_print_help(params);
    printf("\nExit status: 0 success, 1 nothing timed, a wrong frame, a failure or a refused "
           "request,\n"
           "2 a wrong flag or value.\n");
}

// ---- The GL context -----------------------------------------------------------------------------

typedef struct context {
    ferry_window *window; // never shown
    ferry_headless headless;
} context;

static int compute_gpu(const char *device) {
    ferry *trial = NULL;
    if (ferry_open(&(ferry_desc){.route = "auto", .device = device}, &trial) != FERRY_OK &&
        ferry_open(&(ferry_desc){.route = "auto", .device = "auto"}, &trial) != FERRY_OK)
        return -1;
    const int ordinal = ferry_get_info(trial)->device;
    ferry_close(trial);
    return ordinal;
}

static bool open_context(const options *chosen, context *gl) {
    if (!chosen->headless && !chosen->mesa) {
        const char *why = NULL;
        gl->window = ferry_window_open("ferry-bench", (ferry_extent){64, 64}, &why);
        if (gl->window)
            return display_gl_load();
        ferry_say("no window can be made (%s), so this run is headless", why);
    }
    return ferry_headless_open(&gl->headless, chosen->mesa ? -1 : compute_gpu(chosen->device)) &&
           display_gl_load();
}

// ---- The run ------------------------------------------------------------------------------------

static bool measure(const options *chosen, bench_results *results) {
    *results = (bench_results){.depth = (int)chosen->depth,
                               .size_count = 4,
                               .sizes = {64 << 10, 1 << 20, 16 << 20, 128 << 20}};
    if (chosen->kibibytes > 0) {
        results->size_count = 1;
        results->sizes[0] = (size_t)chosen->kibibytes << 10U;
    }
    context gl = {0};
    bool measured = open_context(chosen, &gl);
    const bench_survey survey = {gl.window ? ferry_window_get_proc_address
                                           : ferry_headless_get_proc_address,
                                 chosen->device, chosen->route, chosen->seconds};
    measured = measured && bench_run_survey(&survey, results);
    ferry_headless_close(&gl.headless);
    ferry_window_close(gl.window);
    return measured;
}

static bool save_chart(const bench_results *results, const char *path) {
    ferry_output output;
    if (!ferry_output_open(&output, path))
        return false;
    bench_print_chart(results, output.file);
    return ferry_output_commit(&output);
}

// The link and the naive copy are only there to compare with, unless one was asked for.
static bool has_result(const options *chosen, const bench_results *results) {
    const bench_row *last = &results->rows[results->row_count - 1];
    for (const bench_row *row = results->rows; row <= last; row++)
        for (int size = 0; size < results->size_count; size++)
            if ((!row->baseline || (chosen->route > 0 && row == last)) &&
                bench_was_timed(row, size) && row->cells[size].verified)
                return true;
    return false;
}

static bool report(const options *chosen, const bench_results *results) {
    bool succeeded = true;
    if (chosen->json)
        succeeded = bench_print_json(results, stdout) || FERRY_FAIL("out of memory for the JSON");
    else
        bench_print_table(results, stdout);
    succeeded &= ferry_output_flush_standard();
    if (!has_result(chosen, results))
        return FERRY_FAIL("no route has a time at any size%s; the results say why",
                          chosen->chart ? ", so no chart was saved" : "");
    return (!chosen->chart || save_chart(results, chosen->chart)) && succeeded;
}

static bool all_went_well(const options *chosen, const bench_results *results) {
    bool well = true;
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++)
        for (int size = 0; size < results->size_count; size++)
            if (row->cells[size].faulty ||
                (bench_was_timed(row, size) && !row->cells[size].verified))
                well = FERRY_FAIL("%s failed with frames of %s", row->name,
                                  bench_size_label(results->sizes[size]).text);
    const bench_row *last = &results->rows[results->row_count - 1];
    if (chosen->route > 0 && last->unavailable[0])
        return FERRY_FAIL("%s was asked for, and this machine lacks it", last->name);
    return well;
}

int main(int argc, char **argv) {
    ferry_say_as("ferry-bench");
    ferry_output_survive_failures();
    unsetenv("FERRY_STAGING"); // each path has a row of its own
    options chosen = {0};
    if (!ferry_params_parse(&(ferry_param_set){params, &chosen}, 1, argc, argv))
        return FERRY_EXIT_USAGE;
    if (chosen.help)
        print_help();
    else if (chosen.version)
        puts("ferry-bench " FERRY_VERSION);
    if (chosen.help || chosen.version)
        return ferry_output_flush_standard() ? EXIT_SUCCESS : EXIT_FAILURE;
    if (!ferry_succeeded(ferry_check_request("auto", chosen.device)))
        return FERRY_EXIT_USAGE;
    if (!ferry_output_is_apart_from_results("chart", chosen.chart))
        return FERRY_EXIT_USAGE;

    static bench_results results;
    if ((chosen.chart && !ferry_output_check(chosen.chart)) || !measure(&chosen, &results))
        return EXIT_FAILURE;
    const bool reported = report(&chosen, &results);
    return all_went_well(&chosen, &results) && reported ? EXIT_SUCCESS : EXIT_FAILURE;
}
