// The report for people: the GPUs, the facts, the route, the variable, and the findings.
#include <string.h>

#include "doctor/diagnosis/entries.h"
#include "doctor/report/page.h"

enum {
    MARGIN = 9,
    WIDEST_ENTRY = 24, // a longer one has its meaning on the next line
};

#define LINE(page, label, ...)                                                                     \
    (doctor_page_put(page, DOCTOR_BOLD, label, MARGIN),                                            \
     doctor_page_paragraph(page, MARGIN, __VA_ARGS__))

static void print_source(const doctor_machine *machine, const doctor_page *page) {
    if (!page->source)
        return;
    LINE(page, "Machine", "%s%s", page->source,
         machine->invented == DOCTOR_YES ? " (invented)" : "");
    if (machine->about[0])
        LINE(page, "", "%s", machine->about);
    fputc('\n', page->file);
}

static void print_loaded(const doctor_page *page, const char *label, const doctor_loaded *loaded) {
    if (!loaded->path[0])
        return;
    const char *slash = strrchr(loaded->path, '/');
    const size_t folder = slash ? (size_t)(slash - loaded->path) + 1 : 0;
    const bool same_folder = strncmp(loaded->path, loaded->file, folder) == 0;
    if (loaded->file[0] && strcmp(loaded->path, loaded->file) != 0)
        LINE(page, label, "%s -> %s", loaded->path, loaded->file + (same_folder ? folder : 0));
    else
        LINE(page, label, "%s", loaded->path);
}

static void print_driver(const doctor_machine *machine, const doctor_page *page) {
    const doctor_driver *driver = &machine->driver;
    char text[FERRY_MESSAGE_SIZE] = "none";
    if (driver->present)
        FERRY_SET(text, "%s", driver->version[0] ? driver->version : "of unknown version");
    if (driver->present && driver->cuda != DOCTOR_UNKNOWN)
        FERRY_APPEND(text, ", for CUDA up to %s", ferry_format_cuda(driver->cuda).text);
    if (doctor_versions_differ(driver))
        FERRY_APPEND(text, "; kernel module %s", driver->kernel_module);
    LINE(page, "Driver", "%s", text);
    print_loaded(page, "libcuda", &driver->library);
    print_loaded(page, "NVML", &machine->nvml);
}

static void print_build(const ferry_build *build, const doctor_page *page) {
    char text[FERRY_MESSAGE_SIZE] = "without CUDA";
    if (build->cuda != DOCTOR_UNKNOWN)
        FERRY_SET(text, "with CUDA %s", ferry_format_cuda(build->cuda).text);
    for (int i = 0; i < build->architecture_count && build->cuda != DOCTOR_UNKNOWN; i++)
        FERRY_APPEND(text, "%s %s", i == 0 ? ", for capability" : "",
                     ferry_format_capability(build->architectures[i]).text);
    LINE(page, "Built", "%s", text);
}

static const char *proof_in_words(const doctor_route *route) {
    if (!route->proven)
        return route->proof ? "Not proven: it opened, but there was no GL to send a pattern to."
                            : "Predicted, not tried.";
    if (route->proof->context == DOCTOR_CONTEXT_EGL)
        return "Proven: a test pattern crossed it to an EGL context and read back intact.";
    return "Proven: a test pattern crossed it and read back intact.";
}

static void print_route(const doctor_diagnosis *diagnosis, const doctor_page *page) {
    const doctor_route *route = &diagnosis->route;
    if (!route->name) {
        LINE(page, "Route", "none; see below");
        return;
    }
    if (route->ordinal == FERRY_NO_GPU)
        LINE(page, "Route", "%s, because %s.", route->name, route->why);
    else
        LINE(page, "Route", "%s, on CUDA device %d (%s), because %s.", route->name, route->ordinal,
             diagnosis->listing.visible[route->ordinal].gpu->name, route->why);
    LINE(page, "", "%s%s", proof_in_words(route),
         route->proof && page->source ? " That was when the file was saved." : "");
}

static void print_entries(const doctor_listing *listing, const doctor_page *page) {
    int width = 0;
    for (int i = 0; i < listing->rules.entry_count; i++) {
        const int length = (int)strlen(doctor_entry_quoted(&listing->rules.entries[i]).text);
        if (length > width && length <= WIDEST_ENTRY)
            width = length;
    }
    for (int i = 0; i < listing->rules.entry_count; i++) {
        const ferry_entry *entry = &listing->rules.entries[i];
        const ferry_quoted quoted = doctor_entry_quoted(entry);
        const bool clean = entry->verdict == FERRY_ENTRY_SELECTS && !doctor_entry_has_junk(entry);
        fputs("  ", page->file);
        doctor_page_put(page, clean ? DOCTOR_GREEN : DOCTOR_YELLOW, quoted.text, width);
        if (strlen(quoted.text) > WIDEST_ENTRY)
            fprintf(page->file, "\n  %*s", width, "");
        fputs("  ", page->file);
        doctor_page_paragraph(page, width + 4, "%s", doctor_entry_meaning(listing, entry).text);
    }
}

static void print_variables(const doctor_diagnosis *diagnosis, const doctor_page *page) {
    const doctor_listing *listing = &diagnosis->listing;
    const char *order = doctor_variable_get(&diagnosis->machine->env, DOCTOR_ORDER);
    if (order || listing->value)
        fputc('\n', page->file);
    if (order) {
        doctor_page_put(page, DOCTOR_BOLD, DOCTOR_ORDER, 0);
        fprintf(page->file, "=%s\n", ferry_quote(order).text);
    }
    if (!listing->value)
        return;
    doctor_page_put(page, DOCTOR_BOLD, DOCTOR_VISIBLE, 0);
    fprintf(page->file, "=%s\n", ferry_quote(listing->value).text);
    if (!doctor_is_switched_off(listing->value))
        print_entries(listing, page);
}

static void print_finding(const doctor_finding *finding, const doctor_page *page) {
    static const doctor_ink inks[] = {DOCTOR_CYAN, DOCTOR_YELLOW, DOCTOR_RED};
    fputc('\n', page->file);
    doctor_page_put(page, inks[finding->severity], doctor_severity_name(finding->severity), MARGIN);
    doctor_page_put(page, DOCTOR_BOLD, finding->id, 0);
    fputc('\n', page->file);
    LINE(page, "", "%s", finding->message);
    if (finding->advice[0])
        LINE(page, "", "%s", finding->advice);
    // Never wrapped, so that it can be pasted.
    if (finding->fix[0]) {
        doctor_page_put(page, DOCTOR_PLAIN, "", MARGIN + 2);
        doctor_page_put(page, DOCTOR_GREEN, finding->fix, 0);
        fputc('\n', page->file);
    }
}

void doctor_report_text(const doctor_diagnosis *diagnosis, const doctor_page *page) {
    const doctor_machine *machine = diagnosis->machine;
    print_source(machine, page);
    doctor_page_table(page, diagnosis);
    print_driver(machine, page);
    print_build(&machine->build, page);
    LINE(page, "Display", "%s", machine->gl.present ? machine->gl.renderer : "none");
    print_route(diagnosis, page);
    print_variables(diagnosis, page);
    for (int i = 0; i < diagnosis->count; i++)
        print_finding(diagnosis->worst_first[i], page);
    if (doctor_worst(diagnosis) == DOCTOR_INFO) {
        fputc('\n', page->file);
        doctor_page_put(page, DOCTOR_GREEN, "No problems found.", 0);
        fputc('\n', page->file);
    }
}
