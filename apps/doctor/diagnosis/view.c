#include "doctor/diagnosis/view.h"

#include <string.h>

#include "doctor/machine/variables.h"

enum {
    FIRST_BRANCH_WITH_SEVERAL_INSTANCES = 570
};

// A recorded result stands. A file that was written by hand has only the causes.
static int driver_init(const doctor_machine *machine) {
    const doctor_driver *driver = &machine->driver;
    if (!driver->present)
        return FERRY_INIT_NO_DRIVER;
    if (driver->stub == DOCTOR_YES)
        return FERRY_INIT_STUB;
    if (driver->init != DOCTOR_UNKNOWN || doctor_probe_failed(machine, DOCTOR_PROBE_CUDA))
        return driver->init;
    if (doctor_versions_differ(driver))
        return DOCTOR_INIT_MISMATCH;
    return machine->gpu_count > 0 ? FERRY_INIT_OK : FERRY_INIT_NO_DEVICE;
}

// ---- Numbering ----------------------------------------------------------------------------------

// "Fastest first" follows a rule that NVIDIA does not publish, so it is recorded, not worked out.
static bool comes_before(const doctor_gpu *gpu, const doctor_gpu *other, ferry_order order) {
    if (order == FERRY_ORDER_PCI_BUS_ID)
        return doctor_compare_pci(gpu->pci, other->pci) < 0;
    return gpu->cuda_index != DOCTOR_UNKNOWN &&
           (other->cuda_index == DOCTOR_UNKNOWN || gpu->cuda_index < other->cuda_index);
}

static bool is_listable(const doctor_gpu *gpu) {
    return gpu->cuda_unlisted != DOCTOR_YES &&
           (gpu->mig_mode != DOCTOR_YES || gpu->instance_count > 0);
}

static void add_device(doctor_view *view, int number, doctor_device device) {
    const doctor_instance *instance = device.instance;
    view->devices[view->device_count] = device;
    view->candidates[view->device_count++] = (ferry_candidate){
        .index = number,
        .gpu_uuid = device.gpu->uuid,
        .instance_uuid = instance ? instance->uuid : NULL,
        .instance_path = instance && instance->path[0] ? instance->path : NULL,
    };
}

static void number_devices(const doctor_machine *machine, doctor_view *view) {
    const doctor_gpu *sorted[FERRY_MAX_GPUS];
    int count = 0;
    for (const doctor_gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++) {
        if (!is_listable(gpu))
            continue;
        int place = count++;
        for (; place > 0 && comes_before(gpu, sorted[place - 1], view->order); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = gpu;
    }
    view->device_count = 0;
    for (int number = 0; number < count; number++) {
        const doctor_gpu *gpu = sorted[number];
        if (gpu->instance_count <= 0)
            add_device(view, number, (doctor_device){gpu, NULL});
        for (int i = 0; i < gpu->instance_count; i++)
            add_device(view, number, (doctor_device){gpu, &gpu->instances[i]});
    }
}

// ---- The prediction, and the driver's own answer ------------------------------------------------

static void predict(const doctor_machine *machine, doctor_view *view) {
    const int branch = doctor_driver_branch(machine);
    view->one_instance_only = branch > 0 && branch < FIRST_BRANCH_WITH_SEVERAL_INSTANCES;
    const ferry_candidates candidates = {view->candidates, view->device_count,
                                         view->one_instance_only};
    ferry_visibility_read(view->value, &candidates, &view->rules);

    doctor_observed *predicted = &view->predicted;
    predicted->count = 0;
    predicted->cuda_init = view->driver_init;
    if (predicted->cuda_init == FERRY_INIT_OK)
        predicted->cuda_init =
            view->order == FERRY_ORDER_INVALID ? FERRY_INIT_INVALID_DEVICE : view->rules.cuda_init;
    for (int i = 0; i < view->rules.count && predicted->cuda_init == FERRY_INIT_OK; i++)
        ferry_text_set(predicted->visible[predicted->count++], FERRY_ID_SIZE, "%s",
                       doctor_device_uuid(view->devices[view->rules.visible[i]]));
}

static bool is_same_value(const char *first, const char *second) {
    return first && second ? strcmp(first, second) == 0 : first == second;
}

static bool was_asked(const doctor_machine *machine, const char *value) {
    const doctor_observed *observed = &machine->observed;
    for (int i = 0; i < observed->count; i++)
        if (!doctor_device_with_uuid(machine, observed->visible[i]).gpu)
            return false;
    return observed->present && machine->driver.present &&
           is_same_value(value, doctor_variable_get(&observed->env, DOCTOR_VISIBLE)) &&
           is_same_value(doctor_variable_get(&machine->env, DOCTOR_ORDER),
                         doctor_variable_get(&observed->env, DOCTOR_ORDER));
}

void doctor_view_make(const doctor_machine *machine, const char *value, doctor_view *view) {
    view->value = value;
    view->order = ferry_order_read(doctor_variable_get(&machine->env, DOCTOR_ORDER));
    view->driver_init = driver_init(machine);
    number_devices(machine, view);
    predict(machine, view);

    view->asked = was_asked(machine, value);
    const doctor_observed *answer = view->asked ? &machine->observed : &view->predicted;
    const bool hung = doctor_probe_failed(machine, DOCTOR_PROBE_VISIBLE);
    view->cuda_init = hung ? DOCTOR_UNKNOWN : answer->cuda_init;
    view->count = view->cuda_init == FERRY_INIT_OK ? answer->count : 0;
    for (int i = 0; i < view->count; i++)
        view->visible[i] = doctor_device_with_uuid(machine, answer->visible[i]);
}

int doctor_view_ordinal(const doctor_view *view, doctor_device device) {
    for (int i = 0; i < view->count; i++)
        if (view->visible[i].gpu == device.gpu && view->visible[i].instance == device.instance)
            return i;
    return FERRY_NO_GPU;
}

bool doctor_view_shows(const doctor_view *view, const doctor_gpu *gpu) {
    for (int i = 0; i < view->count; i++)
        if (view->visible[i].gpu == gpu)
            return true;
    return false;
}

const doctor_gpu *doctor_display_gpu(const doctor_machine *machine) {
    const doctor_gl *gl = &machine->gl;
    if (!doctor_is_nvidia_gl(gl))
        return NULL;
    if (gl->uuid[0])
        return doctor_gpu_with_uuid(machine, gl->uuid);
    // An old driver's GL has no UUID, but its renderer is the GPU's name and "/PCIe/SSE2".
    const doctor_gpu *found = NULL;
    const size_t length = strcspn(gl->renderer, "/");
    for (const doctor_gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++) {
        if (strlen(gpu->name) != length || strncasecmp(gpu->name, gl->renderer, length) != 0)
            continue;
        if (found)
            return NULL;
        found = gpu;
    }
    return found;
}
