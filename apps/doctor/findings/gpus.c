// Why a GPU that is there cannot be used.
#include <stdlib.h>
#include <string.h>

#include "doctor/diagnosis/generations.h"
#include "doctor/findings/findings.h"
#include "plan/words.h"

enum {
    NEARLY_FULL_MIB = 512, // about what a context needs
};

// ---- Support ------------------------------------------------------------------------------------

static void say_what_serves(doctor_finding *finding, const doctor_generation *generation) {
    if (generation->last_toolkit)
        FERRY_APPEND(finding->message,
                     " The last toolkit for this %s GPU is CUDA %s, and the last driver branch is "
                     "R%d.",
                     generation->name, ferry_format_cuda(generation->last_toolkit).text,
                     generation->last_driver);
    else if (generation->first_toolkit)
        FERRY_APPEND(finding->message, " This %s GPU needs CUDA %s or later.", generation->name,
                     ferry_format_cuda(generation->first_toolkit).text);
}

// A prohibited GPU has a finding of its own, and an unknown capability allows no verdict.
static bool lacks_code_for(const doctor_route *route, int ordinal) {
    const ferry_reason reason = route->plan.gpus[ordinal];
    return route->seen.gpus[ordinal].capability != 0 &&
           (reason == FERRY_REASON_GPU_NO_CODE || reason == FERRY_REASON_GPU_PTX_TOO_NEW);
}

// Keeps the other visible GPUs served too.
static void offer_build(const doctor_diagnosis *diagnosis, doctor_finding *finding, int toolkit) {
    if (toolkit != diagnosis->machine->build.cuda) {
        const ferry_dotted version = ferry_format_cuda(toolkit);
        FERRY_SET(finding->advice, "Install CUDA %s, and build with it:", version.text);
        FERRY_SET(finding->fix, "PATH=/usr/local/cuda-%s/bin:$PATH FERRY_BUILD=build-%s ",
                  version.text, version.text);
        doctor_warn_of_glibc(finding, toolkit);
    } else {
        FERRY_SET(finding->advice, "Build for the GPUs that are here:");
    }
    char list[FERRY_MESSAGE_SIZE] = ";";
    for (int ordinal = 0; ordinal < diagnosis->listing.count; ordinal++) {
        const int capability = diagnosis->listing.visible[ordinal].gpu->capability;
        const doctor_generation *generation = doctor_generation_of(capability);
        char item[FERRY_ID_SIZE];
        FERRY_SET(item, ";%d;", capability);
        if (toolkit >= generation->first_toolkit && !strstr(list, item) &&
            (!generation->last_toolkit || toolkit <= generation->last_toolkit))
            FERRY_APPEND(list, "%s", item + 1);
    }
    FERRY_APPEND(finding->fix, "./run build '-DCMAKE_CUDA_ARCHITECTURES=%.*s'",
                 (int)strlen(list) - 2, list + 1);
}

static void offer_support(doctor_diagnosis *diagnosis, doctor_finding *finding,
                          const doctor_generation *generation) {
    const int built_with = diagnosis->machine->build.cuda;
    const int last = generation->last_toolkit;
    if (!last || last >= DOCTOR_OLDEST_TOOLKIT) {
        const int lowest =
            built_with > generation->first_toolkit ? built_with : generation->first_toolkit;
        offer_build(diagnosis, finding, last && lowest > last ? last : lowest);
        return;
    }
    doctor_selection others = {0};
    for (int ordinal = 0; ordinal < diagnosis->listing.count; ordinal++)
        if (doctor_can_compute_on(diagnosis, ordinal))
            doctor_select(&diagnosis->listing, &others, diagnosis->listing.visible[ordinal]);
    if (others.count > 0)
        doctor_offer_selection(diagnosis, finding,
                               "Ferry avoids it. To keep other programs off it too:", &others);
    else
        doctor_advise(
            finding,
            "Ferry needs CUDA 12, so it computes on the CPU. For other programs, get that "
            "toolkit:",
            "xdg-open https://developer.nvidia.com/cuda-toolkit-archive");
}

static bool is_first_of_capability(const doctor_listing *listing, int ordinal) {
    for (int earlier = 0; earlier < ordinal; earlier++)
        if (listing->visible[earlier].gpu->capability ==
                listing->visible[ordinal].gpu->capability &&
            listing->visible[earlier].gpu->compute_mode != DOCTOR_MODE_PROHIBITED)
            return false;
    return true;
}

static void check_build(doctor_diagnosis *diagnosis) {
    const doctor_listing *listing = &diagnosis->listing;
    const ferry_build *build = &diagnosis->machine->build;
    if (listing->count > 0 && build->cuda == DOCTOR_UNKNOWN) {
        doctor_finding *finding =
            doctor_find(diagnosis, "gpu-unsupported", DOCTOR_WARNING,
                        "This build of Ferry has no CUDA support, so it cannot use %s.",
                        listing->visible[0].gpu->name);
        const int capability = listing->visible[0].gpu->capability;
        if (capability > 0) {
            say_what_serves(finding, doctor_generation_of(capability));
            doctor_warn_of_glibc(finding, doctor_generation_of(capability)->last_toolkit);
        }
        doctor_advise(finding,
                      "Install the CUDA toolkit, and rebuild:", "./run build -DFERRY_CUDA=ON");
        return;
    }
    for (int ordinal = 0; ordinal < listing->count && build->architecture_count >= 0; ordinal++) {
        if (!lacks_code_for(&diagnosis->route, ordinal) ||
            !is_first_of_capability(listing, ordinal))
            continue;
        const doctor_generation *generation =
            doctor_generation_of(listing->visible[ordinal].gpu->capability);
        doctor_finding *finding = doctor_find(
            diagnosis, "gpu-unsupported", DOCTOR_WARNING, "Ferry cannot use a GPU: %s.",
            ferry_explain_cause(&diagnosis->route.seen,
                                (ferry_cause){diagnosis->route.plan.gpus[ordinal], ordinal})
                .text);
        say_what_serves(finding, generation);
        offer_support(diagnosis, finding, generation);
    }
}

// A driver says nothing of a card that it has dropped, but the card is still on the bus.
static void check_cards(doctor_diagnosis *diagnosis) {
    const doctor_machine *machine = diagnosis->machine;
    const int branch = doctor_driver_branch(machine);
    for (int i = 0; i < machine->card_count; i++) {
        const doctor_card *card = &machine->cards[i];
        const doctor_generation *generation = doctor_generation_of_card(card->device_id);
        if (!generation || branch <= generation->last_driver ||
            doctor_gpu_at_pci(machine, card->pci))
            continue;
        doctor_finding *finding = doctor_find(
            diagnosis, "gpu-unsupported",
            machine->gpu_count == 0 ? doctor_blocking(diagnosis) : DOCTOR_WARNING,
            "Driver %s no longer supports the GPU at %s.", machine->driver.version, card->pci);
        say_what_serves(finding, generation);
        doctor_warn_of_glibc(finding, generation->last_toolkit);
        doctor_advise(finding, "One driver serves all GPUs. If that branch suits the others too:",
                      "xdg-open https://www.nvidia.com/en-us/drivers/unix/");
    }
}

// ---- Modes and other users ----------------------------------------------------------------------

typedef struct gpu_list {
    int count;
    char labels[FERRY_MESSAGE_SIZE];
    char numbers[4 * FERRY_MAX_GPUS + 1]; // for nvidia-smi -i
} gpu_list;

static gpu_list gpus_where(const doctor_diagnosis *diagnosis, bool (*holds)(const doctor_gpu *),
                           bool visible_only) {
    const doctor_machine *machine = diagnosis->machine;
    gpu_list list = {0};
    for (int i = 0; i < machine->gpu_count; i++) {
        const doctor_gpu *gpu = &machine->gpus[i];
        if (!holds(gpu) || (visible_only && !doctor_listing_shows(&diagnosis->listing, gpu)))
            continue;
        FERRY_APPEND(list.labels, "%s%s", list.count > 0 ? ", " : "",
                     doctor_gpu_label(machine, gpu).text);
        FERRY_APPEND(list.numbers, "%s%d", list.count > 0 ? "," : "", i);
        list.count++;
    }
    return list;
}

static bool is_prohibited(const doctor_gpu *gpu) {
    return gpu->compute_mode == DOCTOR_MODE_PROHIBITED;
}

static bool is_nearly_full(const doctor_gpu *gpu) {
    return gpu->free_mib != DOCTOR_UNKNOWN && gpu->free_mib < NEARLY_FULL_MIB &&
           gpu->free_mib < gpu->memory_mib / 10;
}

static bool is_split_into_nothing(const doctor_gpu *gpu) {
    return gpu->mig_mode == DOCTOR_YES && gpu->instance_count <= 0;
}

static void check_modes(doctor_diagnosis *diagnosis) {
    const gpu_list prohibited = gpus_where(diagnosis, is_prohibited, true);
    if (prohibited.count > 0) {
        doctor_finding *finding = doctor_find(
            diagnosis, "gpu-prohibited", doctor_blocking(diagnosis),
            "The compute mode forbids any use of %s: programs fail there with error 46.",
            prohibited.labels);
        FERRY_SET(finding->advice, "An administrator can allow it:");
        FERRY_SET(finding->fix, "sudo nvidia-smi -i %s -c DEFAULT", prohibited.numbers);
    }
    // A job or a container is shown only its own instances.
    const gpu_list empty = gpus_where(diagnosis, is_split_into_nothing, false);
    if (empty.count > 0 && diagnosis->listing.count == 0) {
        doctor_finding *finding = doctor_find(
            diagnosis, "mig-no-instance", doctor_blocking(diagnosis),
            "MIG mode is on for %s, with no instance that this user may use.", empty.labels);
        FERRY_SET(finding->advice, "An administrator can create instances, or switch MIG off:");
        FERRY_SET(finding->fix, "sudo nvidia-smi -i %s -mig 0", empty.numbers);
    }
}

static void offer_waiting(doctor_finding *finding) {
    doctor_advise(finding, "Wait, or use another GPU. To see who is using it:",
                  "nvidia-smi --query-compute-apps=gpu_uuid,pid,name,used_memory --format=csv");
}

static void check_busy(doctor_diagnosis *diagnosis) {
    const gpu_list taken = gpus_where(diagnosis, doctor_gpu_is_taken, true);
    const gpu_list full = gpus_where(diagnosis, is_nearly_full, true);
    if (taken.count > 0)
        offer_waiting(doctor_find(diagnosis, "gpu-busy", doctor_blocking(diagnosis),
                                  "Another process holds %s in exclusive mode: programs fail there "
                                  "with error 46.",
                                  taken.labels));
    else if (full.count > 0)
        offer_waiting(doctor_find(diagnosis, "gpu-busy", DOCTOR_WARNING,
                                  "Less than %d MiB is free on %s.", NEARLY_FULL_MIB, full.labels));
}

// ---- What the trial met -------------------------------------------------------------------------

typedef enum obstacle {
    OTHER_OBSTACLE,
    BUSY,
    NO_KERNELS,
} obstacle;

// The library's messages, and so the machine files, give CUDA's code as "error 209".
static obstacle obstacle_in(const char *message) {
    static const char mark[] = ", error ";
    const char *code = strstr(message, mark);
    switch (code ? strtol(code + strlen(mark), NULL, 10) : 0) {
    case 2:  // cudaErrorMemoryAllocation
    case 46: // cudaErrorDevicesUnavailable
        return BUSY;
    case 98:  // cudaErrorInvalidDeviceFunction
    case 200: // cudaErrorInvalidKernelImage
    case 209: // cudaErrorNoKernelImageForDevice
    case 218: // cudaErrorInvalidPtx
    case 221: // cudaErrorJitCompilerNotFound
    case 222: // cudaErrorUnsupportedPtxVersion
    case 223: // cudaErrorJitCompilationDisabled
        return NO_KERNELS;
    default:
        return OTHER_OBSTACLE;
    }
}

static void check_trial(doctor_diagnosis *diagnosis) {
    const doctor_proof *proof = diagnosis->route.proof;
    if (!proof)
        return;
    const char *failure = proof->passed_over[0] ? proof->passed_over : proof->error;
    const obstacle met = obstacle_in(failure);
    if (met == NO_KERNELS)
        offer_build(diagnosis,
                    doctor_find(diagnosis, "gpu-unsupported", DOCTOR_WARNING,
                                "This build has no kernels that a GPU can run. %s.", failure),
                    diagnosis->machine->build.cuda);
    else if (proof->passed_over[0] && met == OTHER_OBSTACLE)
        doctor_offer_report(doctor_find(diagnosis, "route-failed", DOCTOR_WARNING,
                                        "The trial had to pass a GPU over. %s.", failure),
                            "Please report this, with the file from:");
    else if (proof->passed_over[0] && !doctor_has_found(diagnosis, "gpu-busy"))
        offer_waiting(doctor_find(diagnosis, "gpu-busy", DOCTOR_WARNING,
                                  "The trial had to pass a GPU over. %s.", failure));
}

void doctor_check_gpus(doctor_diagnosis *diagnosis) {
    check_cards(diagnosis);
    check_build(diagnosis);
    check_modes(diagnosis);
    check_busy(diagnosis);
    check_trial(diagnosis);
}
