// Turns a machine file back into a machine, so that the probes have something to find.
#include <stdio.h>

#include "doctor/fixture.h"

static void stage_system(const cJSON *machine) {
    const bool wsl = strcmp(text_at(machine, "os.kind"), "wsl2") == 0;
    run_ok("rm -rf root driver bin; mkdir -p root/proc/sys/kernel root/sys/module/nvidia root/dev "
           "root/etc driver bin; echo 6.6.0-%s > root/proc/sys/kernel/osrelease; "
           "echo 'ID=\"%s\"' > root/etc/os-release; touch root/dev/nvidiactl root/dev/nvidia0",
           wsl ? "microsoft-standard-WSL2" : "amd64", text_at(machine, "os.distribution"));
    if (cJSON_IsTrue(item_at(machine, "os.container")))
        write_file("root/.dockerenv", "");
    write_file("root/sys/module/nvidia/version", text_at(machine, "driver.kernel_module"));
    const cJSON *card = NULL;
    cJSON_ArrayForEach(card, item_at(machine, "cards")) {
        const char *pci = text_at(card, "pci");
        run_ok("mkdir -p root/sys/bus/pci/devices/%s; printf 'DRIVER=%s\\nPCI_CLASS=30000\\n"
               "PCI_ID=10DE:%04X\\nPCI_SLOT_NAME=%s\\n' > root/sys/bus/pci/devices/%s/uevent",
               pci, text_at(card, "module"), (unsigned)report_number(card, "device_id"), pci, pci);
    }
}

static void stage_libraries(const cJSON *machine, FILE *script) {
    const char *version = text_at(machine, "driver.version");
    if (*version)
        run_ok("cd driver; cp '" FAKE_CUDA "' libcuda.so.%s; ln -s libcuda.so.%s libcuda.so.1",
               version, version);
    if (*version && !item_at(machine, "fake.no_nvml"))
        run_ok("cp '" FAKE_NVML "' driver/libnvidia-ml.so.1");

    // The first library is on LD_LIBRARY_PATH, and the others in the loader's cache.
    run_ok("echo '#!/bin/sh' > bin/ldconfig; chmod +x bin/ldconfig");
    const cJSON *libraries = item_at(machine, "libraries");
    for (int i = 0; i < cJSON_GetArraySize(libraries); i++) {
        const cJSON *library = cJSON_GetArrayItem(libraries, i);
        const char *path = text_at(library, "path");
        run_ok("mkdir -p $(dirname root%s); touch root/%d.so.%s; ln -s $PWD/root/%d.so.%s root%s",
               path, i, text_at(library, "version"), i, text_at(library, "version"), path);
        if (i > 0)
            run_ok("echo \"echo '\tlib (libc6,x86-64) => $PWD/root%s'\" >> bin/ldconfig", path);
    }
    fprintf(script,
            "export PATH=$PWD/bin:$PATH LD_LIBRARY_PATH=$(dirname root%s):'" TEST_FOLDER
            "':$GL_FOLDERS\n",
            text_at(libraries, "0.path"));
}

// Mesa takes another vendor's name on request.
static void stage_display(const cJSON *machine, FILE *script) {
    if (strcmp(text_at(machine, "os.session"), "none") == 0)
        fputs("unset DISPLAY\n", script);
    else if (cJSON_IsNull(item_at(machine, "gl")))
        fputs("export DISPLAY=stale\n", script);
    fprintf(script, "export force_gl_vendor='%s' force_gl_renderer='%s'\n",
            text_at(machine, "gl.vendor"), text_at(machine, "gl.renderer"));
}

void stage_machine(const cJSON *machine) {
    stage_system(machine);
    FILE *script = fopen("staged", "w");
    assert_non_null(script);
    fputs("#!/bin/sh\n"
          "GL_FOLDERS=$(echo \"$LD_LIBRARY_PATH\" | tr : '\\n' | grep -v cuda | paste -sd: -)\n"
          "unset $(env | grep -oE '^(CUDA|NVIDIA|SLURM|KUBERNETES)_[A-Z_]*')\n",
          script);
    stage_libraries(machine, script);
    stage_display(machine, script);
    const cJSON *variable = NULL;
    cJSON_ArrayForEach(variable, item_at(machine, "env")) {
        fprintf(script, "export %s='%s'\n", variable->string, variable->valuestring);
    }
    fputs("eval \"$FIX\"\nexec staged_doctor \"$@\"\n", script);
    assert_int_equal(fclose(script), 0);
    run_ok("chmod +x staged");
}
