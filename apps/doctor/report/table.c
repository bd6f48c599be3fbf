// Every GPU, and every way of numbering it, side by side.
#include "doctor/report/page.h"

enum {
    SMI,
    CUDA,
    EGL,
    NAME,
    CAPABILITY,
    MEMORY,
    WATCHDOG,
    DRAWS,
    // On a narrow terminal these two go on a second line.
    PCI,
    UUID,
    COLUMN_COUNT,
};

enum {
    GAP = 2
};

typedef struct row {
    char cells[COLUMN_COUNT][FERRY_NAME_SIZE];
    doctor_ink ink;
} row;

static const row heading = {
    {"smi", "CUDA", "EGL", "name", "cap.", "memory", "watchdog", "draws", "PCI", "UUID"},
    DOCTOR_BOLD,
};

static void set_number(char cell[FERRY_NAME_SIZE], int number, const char *unit) {
    if (number != DOCTOR_UNKNOWN)
        ferry_text_set(cell, FERRY_NAME_SIZE, "%d%s", number, unit);
}

static void set_ordinal(const doctor_listing *listing, doctor_device device, row *line) {
    const int ordinal = doctor_listing_ordinal(listing, device);
    if (ordinal != FERRY_NO_GPU)
        set_number(line->cells[CUDA], ordinal, "");
    else if (!device.instance && (device.gpu->instance_count > 0 || device.gpu->mig_mode > 0))
        FERRY_SET(line->cells[CUDA], "MIG");
    else if (listing->driver_init == FERRY_INIT_OK && listing->cuda_init != DOCTOR_UNKNOWN)
        FERRY_SET(line->cells[CUDA], "hidden");
    const bool shown =
        device.instance ? ordinal != FERRY_NO_GPU : doctor_listing_shows(listing, device.gpu);
    line->ink = shown ? DOCTOR_PLAIN : DOCTOR_FAINT;
}

static row describe(const doctor_diagnosis *diagnosis, doctor_device device) {
    const doctor_gpu *gpu = device.gpu;
    row line = {{"-", "-", "-", "-", "-", "-", "-", "-", "-", "-"}};
    set_ordinal(&diagnosis->listing, device, &line);
    FERRY_SET(line.cells[UUID], "%s", doctor_device_uuid(device));
    if (device.instance) {
        FERRY_SET(line.cells[NAME], "  MIG instance");
        if (device.instance->sms != DOCTOR_UNKNOWN)
            FERRY_APPEND(line.cells[NAME], ", %d SMs", device.instance->sms);
        set_number(line.cells[MEMORY], device.instance->memory_mib, " MiB");
        return line;
    }
    set_number(line.cells[SMI], doctor_smi_index(diagnosis->machine, gpu), "");
    set_number(line.cells[EGL], gpu->egl_index, "");
    set_number(line.cells[MEMORY], gpu->memory_mib, " MiB");
    if (gpu->name[0])
        FERRY_SET(line.cells[NAME], "%s", gpu->name);
    if (gpu->capability != DOCTOR_UNKNOWN)
        FERRY_SET(line.cells[CAPABILITY], "%s", ferry_format_capability(gpu->capability).text);
    if (gpu->watchdog != DOCTOR_UNKNOWN)
        FERRY_SET(line.cells[WATCHDOG], "%s", gpu->watchdog ? "yes" : "no");
    FERRY_SET(line.cells[DRAWS], "%s",
              gpu == doctor_display_gpu(diagnosis->machine) ? "yes" : "no");
    if (gpu->pci[0])
        FERRY_SET(line.cells[PCI], "%s", gpu->pci);
    return line;
}

// A card that the driver does not speak for.
static row describe_card(const doctor_card *card) {
    row line = {{"-", "-", "-", "NVIDIA GPU", "-", "-", "-", "-", "-", "-"}, DOCTOR_FAINT};
    if (card->name[0])
        FERRY_SET(line.cells[NAME], "%s", card->name);
    else if (card->device_id != DOCTOR_UNKNOWN)
        FERRY_APPEND(line.cells[NAME], " 10de:%04x", (unsigned)card->device_id);
    FERRY_SET(line.cells[PCI], "%s", card->pci);
    return line;
}

typedef struct layout {
    const doctor_page *page;
    int widths[COLUMN_COUNT];
    int rows;
} layout;

static void each_row(const doctor_diagnosis *diagnosis, void (*visit)(layout *, row),
                     layout *table) {
    const doctor_machine *machine = diagnosis->machine;
    visit(table, heading);
    for (const doctor_gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++) {
        visit(table, describe(diagnosis, (doctor_device){gpu, NULL}));
        for (int i = 0; i < gpu->instance_count; i++)
            visit(table, describe(diagnosis, (doctor_device){gpu, &gpu->instances[i]}));
    }
    // Where some GPUs are listed, a container or a job withholds the rest, which are not ours.
    const bool confined = machine->os.container == DOCTOR_YES || diagnosis->scheduler;
    for (int i = 0; i < machine->card_count && !(confined && machine->gpu_count > 0); i++)
        if (!doctor_gpu_at_pci(machine, machine->cards[i].pci))
            visit(table, describe_card(&machine->cards[i]));
}

static void measure(layout *table, row line) {
    table->rows++;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        const int width = doctor_page_width(line.cells[column]) + GAP;
        if (width > table->widths[column])
            table->widths[column] = width;
    }
}

static int width_before(const layout *table, int end) {
    int width = 0;
    for (int column = 0; column < end; column++)
        width += table->widths[column];
    return width;
}

static void print(layout *table, row line) {
    const doctor_page *page = table->page;
    const bool folded =
        page->columns > 0 && width_before(table, COLUMN_COUNT) - GAP > page->columns;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        const bool ends_line = column == UUID || (folded && column == DRAWS);
        if (folded && column == PCI)
            doctor_page_put(page, DOCTOR_PLAIN, "", width_before(table, NAME));
        doctor_page_put(page, line.ink, line.cells[column], ends_line ? 0 : table->widths[column]);
        if (ends_line)
            fputc('\n', page->file);
    }
}

void doctor_page_table(const doctor_page *page, const doctor_diagnosis *diagnosis) {
    layout table = {.page = page};
    each_row(diagnosis, measure, &table);
    if (table.rows == 1)
        return;
    each_row(diagnosis, print, &table);
    fputc('\n', page->file);
}
