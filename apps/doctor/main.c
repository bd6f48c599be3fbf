// ferry-doctor: gather a machine, or read one from a file; diagnose it; report.
#include <ferry.h>
#include <stdlib.h>
#include <string.h>

#include "base/output.h"
#include "base/params.h"
#include "base/say.h"
#include "doctor/os/os.h"
#include "doctor/probe/probe.h"
#include "doctor/report/report.h"

enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_CLASSAD,
};

typedef struct options {
    doctor_question question;
    doctor_gather_options gather;
    const char *save;
    int64_t expect_gpus;
    int format;
    bool strict;
    bool help;
    bool version;
} options;

#define FIELD(name) offsetof(options, name)

static const ferry_param params[] = {
    {"visible", PARAM_ANY_TEXT, FIELD(gather.visible), "VALUE",
     .help = "what would this CUDA_VISIBLE_DEVICES give?"},
    {"device", PARAM_TEXT, FIELD(question.device), "auto|display|fastest|ORDINAL|UUID|PCI",
     .help = "fail unless Ferry can compute there"},
    {"expect-gpus", PARAM_INTEGER, FIELD(expect_gpus), "N", NULL, 0, FERRY_MAX_GPUS,
     "fail unless CUDA sees exactly this many"},
    {"strict", PARAM_SWITCH, FIELD(strict), .help = "fail on warnings too"},
    {"format", PARAM_CHOICE, FIELD(format), "text|json|classad", "text",
     .help = "for people, for scripts, or for HTCondor"},
    {"save", PARAM_TEXT, FIELD(save), "FILE", .help = "also write the machine to a file"},
    {"machine", PARAM_TEXT, FIELD(question.file), "FILE",
     .help = "examine such a file in place of this machine"},
    {"timeout", PARAM_REAL, FIELD(gather.seconds), "S", "20", 0.01, 3600,
     "seconds to wait for a driver's answer"},
    {"help", PARAM_SWITCH, FIELD(help), .help = "print this"},
    {"version", PARAM_SWITCH, FIELD(version), .help = "print the version"},
    {0},
};

static void print_help(void) {
    printf(
        "Usage: ferry-doctor [FLAG]...\n"
        "Says what this machine's GPUs are, what CUDA will see, and how to fix what is wrong.\n\n");
    ferry_params_print_help(params);
    printf("\nA FILE of - is standard input, or standard output in place of the report.\n"
           "Exit status: 0 no error, 1 an error was found, 2 a wrong flag, value or file.\n");
}

static bool save(const doctor_machine *machine, const char *path) {
    ferry_output output;
    if (!ferry_output_open(&output, path))
        return false;
    doctor_file_write(machine, output.file);
    return ferry_output_commit(&output);
}

static void report(int format, const doctor_diagnosis *diagnosis) {
    const char *no_colour = getenv("NO_COLOR");
    const int columns = os_terminal_columns();
    const bool colour =
        columns > 0 && !(no_colour && *no_colour) && !doctor_is_same(getenv("TERM"), "dumb");
    if (format == FORMAT_TEXT)
        doctor_report_text(diagnosis, stdout, columns, colour);
    else if (format == FORMAT_JSON)
        doctor_report_json(diagnosis, stdout);
    else
        doctor_report_classad(diagnosis, stdout);
}

static int examine(const options *chosen, const doctor_machine *machine) {
    static doctor_diagnosis diagnosis;
    doctor_diagnose(machine, chosen->question, &diagnosis);

    const bool file_is_output = chosen->save && ferry_output_same(chosen->save, "-");
    if (!file_is_output)
        report(chosen->format, &diagnosis);
    // In these two cases standard output has no room for findings.
    for (int i = 0; i < diagnosis.count && (file_is_output || chosen->format == FORMAT_CLASSAD);
         i++) {
        const doctor_finding *finding = &diagnosis.findings[i];
        if (finding->severity > DOCTOR_INFO)
            ferry_say("%s %s: %s %s %s", doctor_severity_names[finding->severity], finding->id,
                      finding->message, finding->advice, finding->fix);
    }
    const bool reported = ferry_output_flush_standard();
    const bool saved = !chosen->save || save(machine, chosen->save);
    const doctor_severity limit = chosen->strict ? DOCTOR_WARNING : DOCTOR_ERROR;
    return reported && saved && diagnosis.worst < limit ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void say_ignored_variables(const options *chosen, const doctor_machine *machine) {
    static const char in_file[] = "set it under \"env\" in the file";
    const struct {
        const char *name;
        const char *instead;
        bool overridden;
    } variables[] = {
        {DOCTOR_VISIBLE, "give its value to --visible", chosen->gather.visible != NULL},
        {"FERRY_DEVICE", "give its value to --device", chosen->question.device != NULL},
        {DOCTOR_ORDER, in_file},
        {"FERRY_ROUTE", in_file},
        {"FERRY_STAGING", in_file},
    };
    for (size_t i = 0; i < FERRY_COUNT(variables); i++) {
        const char *here = getenv(variables[i].name);
        if (here && !variables[i].overridden &&
            !doctor_is_same(here, doctor_env(machine, variables[i].name)))
            ferry_say("this shell's %s does not apply to a machine file; to try it there, %s",
                      variables[i].name, variables[i].instead);
    }
}

// A saved file holds only what is safe to pass on, so it may not replace one that holds more.
static bool check_copy(const options *chosen, const doctor_machine *machine, const char *ignored) {
    static doctor_machine redacted;
    if (!*ignored && !doctor_redact(machine, &redacted))
        return true;
    const char *lost = *ignored ? ignored : "private paths and messages";
    if (os_same_file(chosen->question.file, chosen->save))
        return FERRY_FAIL("--save would replace the machine file with one that lacks %s; save it "
                          "under another name",
                          lost);
    ferry_say("--save leaves out what no finding needs, such as %s", lost);
    return true;
}

static int examine_file(const options *chosen, doctor_machine *machine) {
    schema_notes notes;
    FILE *file =
        strcmp(chosen->question.file, "-") == 0 ? stdin : fopen(chosen->question.file, "rb");
    cJSON *json = doctor_file_read(file, machine, &notes);
    if (file && file != stdin)
        fclose(file);
    if (notes.typos[0])
        ferry_say("%s:%s", chosen->question.file, notes.typos);
    if (!json) {
        ferry_say("cannot use %s: %s", chosen->question.file, notes.error);
        return FERRY_EXIT_USAGE;
    }
    say_ignored_variables(chosen, machine);
    if (chosen->gather.visible)
        doctor_variable_set(&machine->env, DOCTOR_VISIBLE, chosen->gather.visible);
    const bool allowed = !chosen->save || check_copy(chosen, machine, notes.ignored.text);
    const int status = allowed ? examine(chosen, machine) : FERRY_EXIT_USAGE;
    cJSON_Delete(json);
    return status;
}

int main(int argc, char **argv) {
    ferry_say_as("ferry-doctor");
    ferry_output_survive_failures();
    options chosen = {.expect_gpus = DOCTOR_UNKNOWN, .question.program = argv[0]};
    if (!ferry_params_parse(&(ferry_param_set){params, &chosen}, 1, argc, argv))
        return FERRY_EXIT_USAGE;
    if (chosen.help)
        print_help();
    else if (chosen.version)
        puts("ferry-doctor " FERRY_VERSION);
    if (chosen.help || chosen.version)
        return ferry_output_flush_standard() ? EXIT_SUCCESS : EXIT_FAILURE;
    // The flag alone: a mistake in FERRY_ROUTE is a fact about the machine, and gets a finding.
    const char *device = chosen.gather.device = chosen.question.device;
    ferry_message error;
    if (!ferry_request_parse(&(ferry_request){0}, (ferry_request_text){.device = device},
                             (ferry_request_text){0}, &error)) {
        ferry_say("%s", error.text);
        return FERRY_EXIT_USAGE;
    }
    if (chosen.save && !ferry_output_is_standard(chosen.save) &&
        !ferry_output_is_apart_from_results("save", chosen.save))
        return FERRY_EXIT_USAGE;
    if (chosen.save && !ferry_output_check(chosen.save))
        return EXIT_FAILURE;

    chosen.question.expected_gpus = (int)chosen.expect_gpus;
    chosen.question.without_display = chosen.format == FORMAT_CLASSAD;
    // A start-up script that only wants the list should not have a GPU opened for it.
    chosen.gather.with_graphics = chosen.format != FORMAT_CLASSAD || chosen.save || device;
    static doctor_machine machine;
    if (chosen.question.file)
        return examine_file(&chosen, &machine);
    if (doctor_gather(chosen.gather, &machine))
        return examine(&chosen, &machine);
    ferry_say("out of memory");
    return EXIT_FAILURE;
}
