// The report for people: the GPUs, the facts, the route, the variable, and the findings. Whatever
// is put on the page is made printable first.
#include <stdarg.h>
#include <string.h>

#include "base/spell.h"
#include "doctor/report/report.h"

enum {
    MARGIN = 9,
    GAP = 2,
    WIDEST_ENTRY = 24, // a longer one has its meaning on the next line

    // The table's columns. On a narrow terminal, those from the PCI address on take a second line.
    NAME_COLUMN = 3,
    PCI_COLUMN = 8,
    COLUMN_COUNT = 10,
};

// A terminal's codes for each style.
static const char plain[] = "", bold[] = "1", faint[] = "2";
static const char red[] = "1;31", yellow[] = "1;33", green[] = "32", cyan[] = "36";

typedef struct text_page {
    FILE *file;
    int columns;
    bool colour;
    bool measuring; // the table is gone through twice, first only for its widths
    int widths[COLUMN_COUNT];
} text_page;

// ---- Layout -------------------------------------------------------------------------------------

static int width_of(const char *text) {
    const ferry_spelled printable = ferry_printable(text);
    return ferry_columns(printable.text, strlen(printable.text));
}

// Pads with spaces up to `width`, and then writes `end`.
static void put(const text_page *page, const char *style, const char *text, int width,
                const char *end) {
    const bool styled = page->colour && *style;
    const int padding = width - width_of(text);
    if (styled)
        fprintf(page->file, "\033[%sm", style);
    fprintf(page->file, "%s%s%*s%s", ferry_printable(text).text, styled ? "\033[0m" : "",
            padding > 0 ? padding : 0, "", end);
}

// Goes on from column `indent`, wraps back to it, and ends the line.
static void put_paragraph(const text_page *page, int indent, const char *text) {
    const ferry_spelled printable = ferry_printable(text);
    int column = indent;
    for (const char *next = printable.text; *next;) {
        const size_t spaces = strspn(next, " ");
        size_t length = spaces + strcspn(next + spaces, " ");
        if (page->columns > 0 && column > indent &&
            column + ferry_columns(next, length) >= page->columns) {
            fprintf(page->file, "\n%*s", indent, "");
            column = indent;
            next += spaces;
            length -= spaces;
        }
        fwrite(next, 1, length, page->file);
        column += ferry_columns(next, length);
        next += length;
    }
    fputc('\n', page->file);
}

FERRY_PRINTF(3)
static void line(const text_page *page, const char *label, const char *format, ...) {
    char text[4 * FERRY_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put(page, bold, label, MARGIN, "");
    put_paragraph(page, MARGIN, text);
}

static int width_before(const text_page *page, int end) {
    int width = 0;
    for (int column = 0; column < end; column++)
        width += page->widths[column];
    return width;
}

// An empty cell shows as a dash.
static void put_row(text_page *page, const char *style, const char *const cells[COLUMN_COUNT]) {
    const bool folded = page->columns > 0 && width_before(page, COLUMN_COUNT) - GAP > page->columns;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        const char *cell = *cells[column] ? cells[column] : "-";
        const bool ends_line = column + 1 == COLUMN_COUNT || (folded && column + 1 == PCI_COLUMN);
        if (width_of(cell) + GAP > page->widths[column])
            page->widths[column] = width_of(cell) + GAP;
        if (page->measuring)
            continue;
        if (folded && column == PCI_COLUMN)
            put(page, plain, "", width_before(page, NAME_COLUMN), "");
        put(page, style, cell, ends_line ? 0 : page->widths[column], ends_line ? "\n" : "");
    }
}
#define ROW(page, style, ...) put_row(page, style, (const char *[COLUMN_COUNT]){__VA_ARGS__})

// ---- Every GPU, and every way of numbering it, side by side -------------------------------------

static ferry_message number(const char *before, int value, const char *after) {
    return value == DOCTOR_UNKNOWN ? (ferry_message){""}
                                   : ferry_sprintf("%s%d%s", before, value, after);
}

static ferry_message ordinal_of(const doctor_listing *listing, doctor_device device) {
    const int ordinal = doctor_listing_ordinal(listing, device);
    if (ordinal != FERRY_NO_GPU)
        return number("", ordinal, "");
    if (!device.instance && (device.gpu->instance_count > 0 || device.gpu->mig_mode == DOCTOR_YES))
        return (ferry_message){"MIG"};
    const bool started =
        listing->driver_init == FERRY_INIT_OK && listing->cuda_init != DOCTOR_UNKNOWN;
    return ferry_sprintf("%s", started ? "hidden" : "");
}

static void put_gpu(text_page *page, const doctor_listing *listing, const doctor_gpu *gpu) {
    const char *watchdog = gpu->watchdog == DOCTOR_YES ? "yes" : "no";
    ROW(page, doctor_listing_shows(listing, gpu) ? plain : faint,
        number("", doctor_smi_index(listing->machine, gpu), "").text,
        ordinal_of(listing, (doctor_device){gpu}).text, number("", gpu->egl_index, "").text,
        gpu->name,
        gpu->capability == DOCTOR_UNKNOWN ? "" : ferry_format_capability(gpu->capability).text,
        number("", gpu->memory_mib, " MiB").text, gpu->watchdog == DOCTOR_UNKNOWN ? "" : watchdog,
        gpu == doctor_display_gpu(listing->machine) ? "yes" : "no", gpu->pci, gpu->uuid);
    for (int i = 0; i < gpu->instance_count; i++) {
        const doctor_device device = {gpu, &gpu->instances[i]};
        const ferry_message name =
            ferry_sprintf("  MIG instance%s", number(", ", device.instance->sms, " SMs").text);
        ROW(page, doctor_listing_ordinal(listing, device) != FERRY_NO_GPU ? plain : faint, "",
            ordinal_of(listing, device).text, "", name.text, "",
            number("", device.instance->memory_mib, " MiB").text, "", "", "",
            device.instance->uuid);
    }
}

static void put_rows(text_page *page, const doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    ROW(page, bold, "smi", "CUDA", "EGL", "name", "cap.", "memory", "watchdog", "draws", "PCI",
        "UUID");
    for (int i = 0; i < machine->gpu_count; i++)
        put_gpu(page, &diagnosis->listing, &machine->gpus[i]);
    // Then come the cards that the driver does not speak for. But where it lists some GPUs, a
    // container or a job withholds the rest, which are not ours.
    const bool confined = machine->os.container == DOCTOR_YES || diagnosis->scheduler;
    for (int i = 0; i < machine->card_count && !(confined && machine->gpu_count > 0); i++) {
        const doctor_card *card = &machine->cards[i];
        char model[FERRY_ID_SIZE] = "NVIDIA GPU";
        if (card->device_id != DOCTOR_UNKNOWN)
            FERRY_APPEND(model, " 10de:%04x", (unsigned)card->device_id);
        if (!doctor_gpu_at_pci(machine, card->pci))
            ROW(page, faint, "", "", "", card->name[0] ? card->name : model, "", "", "", "",
                card->pci, "");
    }
}

// ---- The facts ----------------------------------------------------------------------------------

static void put_loaded(const text_page *page, const char *label, const doctor_loaded *loaded) {
    const ferry_message folder = doctor_folder(loaded->path);
    const size_t shared = doctor_starts_with(loaded->file, folder.text) ? strlen(folder.text) : 0;
    const bool link = loaded->file[0] && strcmp(loaded->path, loaded->file) != 0;
    if (loaded->path[0])
        line(page, label, "%s%s%s", loaded->path, link ? " -> " : "",
             link ? loaded->file + shared : "");
}

static void put_facts(const text_page *page, const doctor_machine *machine) {
    const doctor_driver *driver = &machine->driver;
    char text[FERRY_MESSAGE_SIZE] = "none";
    if (driver->present)
        FERRY_SET(text, "%s", driver->version[0] ? driver->version : "of unknown version");
    if (driver->present && driver->cuda != DOCTOR_UNKNOWN)
        FERRY_APPEND(text, ", for CUDA up to %s", ferry_format_cuda(driver->cuda).text);
    if (doctor_versions_differ(driver))
        FERRY_APPEND(text, "; kernel module %s", driver->kernel_module);
    line(page, "Driver", "%s", text);
    put_loaded(page, "libcuda", &driver->library);
    put_loaded(page, "NVML", &machine->nvml);

    FERRY_SET(text, "with CUDA %s", ferry_format_cuda(machine->build.cuda).text);
    for (int i = 0; i < machine->build.architecture_count; i++)
        FERRY_APPEND(text, "%s %s", i == 0 ? ", for capability" : "",
                     ferry_format_capability(machine->build.architectures[i]).text);
    line(page, "Built", "%s", machine->build.cuda == DOCTOR_UNKNOWN ? "without CUDA" : text);
    line(page, "Display", "%s", machine->gl.present ? machine->gl.renderer : "none");
}

static void put_route(const text_page *page, const doctor_route *route, bool from_file) {
    if (!route->name) {
        line(page, "Route", "none; see below");
        return;
    }
    if (route->ordinal == FERRY_NO_GPU)
        line(page, "Route", "%s, because %s.", route->name, route->why.text);
    else
        line(page, "Route", "%s, on CUDA device %d (%s), because %s.", route->name, route->ordinal,
             route->seen.gpus[route->ordinal].name, route->why.text);
    const char *when = from_file ? " That was when the file was saved." : "";
    if (route->proven)
        line(page, "", "Proven: a test pattern crossed it%s and read back intact.%s",
             route->proof->context == DOCTOR_CONTEXT_EGL ? " to an EGL context" : "", when);
    else if (route->proof)
        line(page, "", "Not proven: it opened, but there was no GL to send a pattern to.%s", when);
    else
        line(page, "", "Predicted, not tried.");
}

static void put_variables(const text_page *page, const doctor_listing *listing) {
    const char *order = doctor_env(listing->machine, DOCTOR_ORDER);
    if (order || listing->value)
        fputc('\n', page->file);
    if (order)
        put(page, bold, DOCTOR_ORDER, 0, ferry_sprintf("=%s\n", ferry_quote(order).text).text);
    if (listing->value)
        put(page, bold, DOCTOR_VISIBLE, 0,
            ferry_sprintf("=%s\n", ferry_quote(listing->value).text).text);

    int width = 0;
    for (int i = 0; i < listing->rules.entry_count; i++) {
        const int length = width_of(doctor_entry_quoted(&listing->rules.entries[i]).text);
        if (length > width && length <= WIDEST_ENTRY)
            width = length;
    }
    for (int i = 0; i < listing->rules.entry_count && !listing->switched_off; i++) {
        const ferry_entry *entry = &listing->rules.entries[i];
        const ferry_quoted quoted = doctor_entry_quoted(entry);
        const bool clean = entry->verdict == FERRY_ENTRY_SELECTS && !doctor_entry_has_junk(entry);
        fputs("  ", page->file);
        put(page, clean ? green : yellow, quoted.text, width, "");
        if (width_of(quoted.text) > WIDEST_ENTRY)
            fprintf(page->file, "\n  %*s", width, "");
        fputs("  ", page->file);
        put_paragraph(page, width + 4, doctor_entry_meaning(listing, entry).text);
    }
}

static void put_finding(const text_page *page, const doctor_finding *finding) {
    static const char *const styles[] = {cyan, yellow, red};
    fputc('\n', page->file);
    put(page, styles[finding->severity], doctor_severity_names[finding->severity], MARGIN, "");
    put(page, bold, finding->id, 0, "\n");
    line(page, "", "%s", finding->message);
    if (finding->advice[0])
        line(page, "", "%s", finding->advice);
    // Never wrapped, so that it can be pasted.
    if (finding->fix[0]) {
        put(page, plain, "", MARGIN + GAP, "");
        put(page, green, finding->fix, 0, "\n");
    }
}

void doctor_report_text(const doctor_diagnosis *diagnosis, FILE *file, int columns, bool colour) {
    const doctor_machine *machine = diagnosis->machine;
    const char *source = diagnosis->question.file;
    text_page page = {file, columns, colour, .measuring = true};
    if (source) {
        line(&page, "Machine", "%s%s", source,
             machine->invented == DOCTOR_YES ? " (invented)" : "");
        if (machine->about[0])
            line(&page, "", "%s", machine->about);
        fputc('\n', file);
    }
    if (machine->gpu_count > 0 || machine->card_count > 0) {
        put_rows(&page, diagnosis);
        page.measuring = false;
        put_rows(&page, diagnosis);
        fputc('\n', file);
    }
    put_facts(&page, machine);
    put_route(&page, &diagnosis->route, source != NULL);
    put_variables(&page, &diagnosis->listing);
    for (int i = 0; i < diagnosis->count; i++)
        put_finding(&page, &diagnosis->findings[i]);
    if (diagnosis->worst == DOCTOR_INFO) {
        fputc('\n', file);
        put(&page, green, "No problems found.", 0, "\n");
    }
}
