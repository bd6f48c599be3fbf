#include "doctor/findings/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/spell.h"
#include "doctor/machine/file.h"
#include "plan/words.h"

doctor_finding *doctor_find(doctor_diagnosis *diagnosis, const char *id, doctor_severity severity,
                            const char *format, ...) {
    doctor_finding *finding = &diagnosis->findings[diagnosis->count++];
    finding->id = id;
    finding->severity = severity;
    doctor_advise(finding, "", "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
    return finding;
}

void doctor_advise(doctor_finding *finding, const char *advice, const char *fix) {
    FERRY_SET(finding->advice, "%s", advice);
    FERRY_SET(finding->fix, "%s", fix);
}

bool doctor_has_found(const doctor_diagnosis *diagnosis, const char *id) {
    for (int i = 0; i < diagnosis->count; i++)
        if (strcmp(diagnosis->findings[i].id, id) == 0)
            return true;
    return false;
}

doctor_label doctor_gpu_label(const doctor_machine *machine, const doctor_gpu *gpu) {
    doctor_label label;
    FERRY_SET(label.text, "%s", gpu->name[0] ? gpu->name : gpu->uuid);
    if (machine->gpu_count > 1)
        FERRY_APPEND(label.text, " (GPU %d in nvidia-smi)", doctor_smi_index(machine, gpu));
    return label;
}

// ---- Shared fixes -------------------------------------------------------------------------------

void doctor_offer_selection(doctor_diagnosis *diagnosis, doctor_finding *finding,
                            const char *advice, const doctor_selection *selection) {
    if (diagnosis->scheduler) {
        FERRY_SET(
            finding->advice,
            "%s gives each job its own value. Keep that one, ask for GPUs when you submit the "
            "job, and look for a script that overwrites it:",
            diagnosis->scheduler->name);
        FERRY_SET(finding->fix,
                  "grep -sn CUDA_VISIBLE_DEVICE ~/.bashrc ~/.bash_profile ~/.profile *.sh");
        return;
    }
    const doctor_value value = doctor_selection_value(&diagnosis->listing, selection);
    if (!diagnosis->suggestion.text[0])
        diagnosis->suggestion = value;
    FERRY_SET(finding->advice, "%s", advice);
    FERRY_SET(finding->fix, "export " DOCTOR_VISIBLE "=%s", value.text);
}

void doctor_offer_meant(doctor_diagnosis *diagnosis, doctor_finding *finding, const char *value) {
    const doctor_machine *machine = diagnosis->machine;
    if (doctor_means_no_gpu(value) && !diagnosis->scheduler) {
        FERRY_SET(diagnosis->suggestion.text, "-1");
        doctor_advise(finding, "If you mean to switch CUDA off, this is the usual way:",
                      "export " DOCTOR_VISIBLE "=-1");
        return;
    }
    const doctor_selection meant = doctor_suggest(&diagnosis->listing, value);
    char advice[FERRY_MESSAGE_SIZE] = "You probably meant ";
    if (meant.count == 1) {
        FERRY_APPEND(advice, "%s%s:", meant.devices[0].instance ? "this instance of " : "",
                     doctor_gpu_label(machine, meant.devices[0].gpu).text);
    } else if (meant.guessed) {
        FERRY_SET(advice, "This names every GPU. Keep those that you want:");
    } else {
        FERRY_APPEND(advice, "%sGPUs", meant.devices[0].instance ? "these instances of " : "");
        for (int i = 0; i < meant.count; i++)
            FERRY_APPEND(advice, "%s %d", i > 0 ? "," : "",
                         doctor_smi_index(machine, meant.devices[i].gpu));
        FERRY_APPEND(advice, " in nvidia-smi:");
    }
    doctor_offer_selection(diagnosis, finding, advice, &meant);
}

bool doctor_can_compute_on(const doctor_diagnosis *diagnosis, int ordinal) {
    return diagnosis->route.plan.gpus[ordinal] == FERRY_REASON_NONE;
}

void doctor_offer_job(const doctor_diagnosis *diagnosis, doctor_finding *finding, int gpus) {
    const doctor_scheduler *scheduler =
        diagnosis->scheduler ? diagnosis->scheduler : doctor_scheduler_marked_by("SLURM_JOB_ID");
    FERRY_SET(finding->advice,
              "Ask %s for %d GPU%s when you submit the job, as in:", scheduler->name, gpus,
              gpus == 1 ? "" : "s");
    FERRY_SET(finding->fix, "%s%d%s", scheduler->request[0], gpus, scheduler->request[1]);
}

void doctor_offer_container(doctor_finding *finding, const char *advice) {
    doctor_advise(finding, advice,
                  "docker run --gpus all -e NVIDIA_DRIVER_CAPABILITIES=all -it \"$IMAGE\"");
}

void doctor_offer_report(doctor_finding *finding, const char *advice) {
    doctor_advise(finding, advice, "ferry-doctor --save machine.json");
}

void doctor_offer_dropping_folder(doctor_finding *finding, const char *library) {
    FERRY_APPEND(finding->advice, "Take its folder out of LD_LIBRARY_PATH, or out of "
                                  "/etc/ld.so.conf.d if it is listed there");
    if (strncmp(library, DOCTOR_FOLDER_STAND_IN, strlen(DOCTOR_FOLDER_STAND_IN)) == 0) {
        FERRY_APPEND(finding->advice, ". For its name and a line to paste, run on that machine:");
        FERRY_SET(finding->fix, "ferry-doctor");
        return;
    }
    // An entry has many spellings, so each is judged by the file that it leads to. The loader also
    // splits at semicolons, and takes an empty entry for the current folder.
    FERRY_APPEND(finding->advice, ":");
    FERRY_SET(
        finding->fix,
        "export LD_LIBRARY_PATH; LD_LIBRARY_PATH=$(printenv LD_LIBRARY_PATH | sed '/^$/d' | "
        "tr ':;' '\\n\\n' | "
        "while IFS= read -r d; do [ \"${d:=.}\"/%s -ef %s ] || printf '%%s\\n' \"$d\"; done | "
        "paste -sd: -)",
        ferry_shell_word(doctor_file_name(library)).text, ferry_shell_word(library).text);
}

void doctor_warn_of_glibc(doctor_finding *finding, int toolkit) {
    if (toolkit / 1000 != 12)
        return;
    FERRY_APPEND(
        finding->message,
        " CUDA %s does not compile against glibc 2.41 or later, as in Debian 13 and Ubuntu "
        "25.04; ldd --version shows yours. There, build and run in a container of Ubuntu "
        "22.04 or 24.04, such as one of NVIDIA's nvidia/cuda devel images.",
        ferry_format_cuda(toolkit).text);
}
