// CUDA_DEVICE_ORDER, and variables that only look like CUDA's.
#include <string.h>

#include "doctor/findings/findings.h"

static const char order_by_pci[] = "export " DOCTOR_ORDER "=PCI_BUS_ID";

static void offer_order(doctor_finding *finding, const char *typed) {
    const bool fastest = strcasestr(typed, "fast") != NULL;
    doctor_advise(finding, "Write it exactly so:",
                  fastest ? "export " DOCTOR_ORDER "=FASTEST_FIRST" : order_by_pci);
}

static void find_invalid_order(doctor_diagnosis *diagnosis) {
    const char *order = doctor_env(diagnosis, DOCTOR_ORDER);
    offer_order(doctor_find(diagnosis, "order-invalid", doctor_blocking(diagnosis),
                            DOCTOR_ORDER " is %s. With anything but FASTEST_FIRST or PCI_BUS_ID, "
                                         "in capitals, CUDA fails with error 101.",
                            ferry_quote(order).text),
                order);
}

static bool is_out_of_order(const doctor_diagnosis *diagnosis, int candidate) {
    const doctor_listing *listing = &diagnosis->listing;
    return listing->candidates[candidate].index !=
           doctor_smi_index(diagnosis->machine, listing->devices[candidate].gpu);
}

static void check_order(doctor_diagnosis *diagnosis) {
    const doctor_listing *listing = &diagnosis->listing;
    int moved = FERRY_NO_GPU;
    for (int i = 0; i < listing->rules.entry_count && moved == FERRY_NO_GPU; i++) {
        const ferry_entry *entry = &listing->rules.entries[i];
        if (entry->is_number && entry->verdict == FERRY_ENTRY_SELECTS &&
            is_out_of_order(diagnosis, entry->candidate))
            moved = entry->candidate;
    }
    const bool selects_by_number = moved != FERRY_NO_GPU;
    for (int i = 0; i < listing->device_count && moved == FERRY_NO_GPU && !listing->value; i++)
        if (is_out_of_order(diagnosis, i))
            moved = i;
    if (moved == FERRY_NO_GPU)
        return;

    const doctor_machine *machine = diagnosis->machine;
    const int number = listing->candidates[moved].index;
    const bool some_left_out =
        listing->candidates[listing->device_count - 1].index + 1 < machine->gpu_count;
    doctor_finding *finding = doctor_find(
        diagnosis, "order-differs", selects_by_number ? DOCTOR_WARNING : DOCTOR_INFO,
        "%s. So %d%s means %s, and not %s.",
        some_left_out ? "CUDA leaves out a GPU that nvidia-smi counts"
                      : "CUDA numbers the fastest GPU first, and nvidia-smi goes by PCI address",
        number, selects_by_number ? " in " DOCTOR_VISIBLE : " in CUDA",
        doctor_gpu_label(machine, listing->devices[moved].gpu).text,
        doctor_gpu_label(machine, &machine->gpus[number]).text);
    if (some_left_out)
        doctor_advise(finding, "Name GPUs by UUID, as listed by:", "nvidia-smi -L");
    else
        doctor_advise(finding,
                      "Name GPUs by UUID, or make CUDA count as nvidia-smi does:", order_by_pci);
    if (selects_by_number && !diagnosis->scheduler && !diagnosis->suggestion.text[0]) {
        const doctor_selection meant = doctor_suggest(listing, listing->value);
        diagnosis->suggestion = doctor_selection_value(listing, &meant);
    }
}

// ---- Look-alikes --------------------------------------------------------------------------------

// Beside the real variable, a look-alike is most likely there for some other program.
static void find_misnamed(doctor_diagnosis *diagnosis, const doctor_variable *variable,
                          const char *meant, const char *remark) {
    const bool is_order = strcmp(meant, DOCTOR_ORDER) == 0;
    const bool matters = !doctor_env(diagnosis, meant) && diagnosis->listing.device_count > 0;
    doctor_finding *finding =
        doctor_find(diagnosis, "variable-misnamed", matters ? DOCTOR_WARNING : DOCTOR_INFO,
                    "%s is set to %s, but %s. The one that CUDA reads is %s.", variable->name,
                    ferry_quote(variable->value).text, remark, meant);
    if (!matters)
        return;
    if (is_order)
        offer_order(finding, variable->value);
    else
        doctor_offer_meant(diagnosis, finding, variable->value);
}

static void check_names(doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    for (const doctor_variable *variable = machine->env.at;
         variable < machine->env.at + machine->env.count; variable++) {
        const char *meant = doctor_variable_resembled(variable->name);
        if (meant)
            find_misnamed(diagnosis, variable, meant, "nothing reads a variable of that name");
        else if (strcmp(variable->name, DOCTOR_CONTAINER_GPUS) == 0 &&
                 machine->os.container != DOCTOR_YES && strcmp(variable->value, "all") != 0 &&
                 strcmp(variable->value, "void") != 0)
            find_misnamed(diagnosis, variable, DOCTOR_VISIBLE,
                          "only container runtimes read it, and this is no container");
    }
}

void doctor_check_variables(doctor_diagnosis *diagnosis) {
    if (diagnosis->listing.order == FERRY_ORDER_INVALID)
        find_invalid_order(diagnosis);
    else if (diagnosis->listing.order == FERRY_ORDER_FASTEST_FIRST ||
             diagnosis->listing.device_count < diagnosis->machine->gpu_count)
        check_order(diagnosis);
    check_names(diagnosis);
}
