#include "doctor/diagnosis/route.h"

#include <ctype.h>
#include <string.h>

#include "doctor/machine/variables.h"

bool doctor_gpu_is_taken(const doctor_gpu *gpu) {
    return gpu->compute_mode == DOCTOR_MODE_EXCLUSIVE && gpu->processes > 0;
}

// ---- The machine as the library would gather it -------------------------------------------------

static void see_gpu(doctor_device device, int ordinal, ferry_gpu *gpu) {
    FERRY_SET(gpu->name, "%s", device.gpu->name);
    FERRY_SET(gpu->pci, "%s", device.gpu->pci);
    // The runtime gives an instance's UUID as 16 bytes like any other.
    FERRY_SET(gpu->uuid, "GPU%s", doctor_device_uuid(device) + strlen("GPU"));
    for (char *digit = gpu->uuid + strlen("GPU"); *digit; digit++)
        *digit = (char)tolower((unsigned char)*digit);
    gpu->capability = device.gpu->capability > 0 ? device.gpu->capability : 0;
    gpu->sms = device.instance ? device.instance->sms : device.gpu->sms;
    gpu->sms = gpu->sms > 0 ? gpu->sms : 1;
    gpu->clock_mhz = device.gpu->clock_mhz > 0 ? device.gpu->clock_mhz : 1;
    gpu->prohibited = device.gpu->compute_mode == DOCTOR_MODE_PROHIBITED;
    // The library learns this by opening the GPU.
    gpu->failure = doctor_gpu_is_taken(device.gpu) ? FERRY_REASON_GPU_BUSY : FERRY_REASON_NONE;
    FERRY_SET(gpu->failure_text, "another process holds CUDA device %d, %s", ordinal, gpu->name);
}

static void see_display(const doctor_machine *machine, const doctor_view *view,
                        ferry_machine *seen) {
    const doctor_gl *gl = &machine->gl;
    ferry_renderer *display = &seen->display;
    *display = (ferry_renderer){.present = gl->present, .gpu = FERRY_NO_GPU};
    FERRY_SET(display->vendor, "%s", gl->vendor);
    FERRY_SET(display->name, "%s", gl->renderer);
    FERRY_SET(display->uuid, "%s", gl->uuid);
    if (seen->gpu_count > 0 && gl->interop != DOCTOR_NO && !seen->wsl)
        display->gpu = doctor_view_ordinal(view, (doctor_device){doctor_display_gpu(machine)});
}

static void see_build(const doctor_machine *machine, ferry_machine *seen) {
    ferry_build *build = &seen->build;
    *build = machine->build;
    seen->driver_cuda = machine->driver.cuda != DOCTOR_UNKNOWN ? machine->driver.cuda : build->cuda;
    if (build->architecture_count != DOCTOR_UNKNOWN)
        return;
    // A file that does not list the architectures is taken to have those of its GPUs.
    build->architecture_count = 0;
    for (int i = 0; i < machine->gpu_count; i++) {
        int place = 0;
        while (place < build->architecture_count &&
               build->architectures[place] != machine->gpus[i].capability)
            place++;
        if (place == build->architecture_count && place < (int)FERRY_COUNT(build->architectures))
            build->architectures[build->architecture_count++] = machine->gpus[i].capability;
    }
}

static void see_machine(const doctor_machine *machine, const doctor_view *view,
                        ferry_machine *seen) {
    memset(seen, 0, sizeof *seen);
    see_build(machine, seen);
    seen->cuda_started = true;
    seen->cuda_init = machine->driver.present ? view->cuda_init : FERRY_INIT_NO_DRIVER;
    seen->driver_cuda = machine->driver.present ? seen->driver_cuda : 0;
    if (view->cuda_init == DOCTOR_UNKNOWN)
        FERRY_SET(seen->cuda_error, "cuInit did not return");
    else
        FERRY_SET(seen->cuda_error, "error %d", view->cuda_init);
    for (; seen->gpu_count < view->count; seen->gpu_count++)
        see_gpu(view->visible[seen->gpu_count], seen->gpu_count, &seen->gpus[seen->gpu_count]);
    if (ferry_weigh_cuda(seen))
        seen->gpu_count = 0;
    // The variable is not to blame where the driver has no GPU to show.
    seen->visible_devices_set = view->value && view->driver_init == FERRY_INIT_OK;
    seen->visible_devices = ferry_quote(view->value ? view->value : "");
    seen->wsl = doctor_is_wsl(machine);
    see_display(machine, view, seen);
}

// ---- The choice ---------------------------------------------------------------------------------

static void make_plan(doctor_route *route) {
    ferry_plan_make(&route->seen, &route->request, &route->plan);
    const ferry_choice choice = route->plan.choice;
    route->name = choice.refusal ? NULL : ferry_route_get(choice.route)->name;
    route->ordinal = choice.refusal ? FERRY_NO_GPU : choice.gpu;
    FERRY_SET(route->why, "%s", ferry_explain(&route->seen, &route->request, choice).text);
}

static bool tested_this_plan(const doctor_proof *proof, const doctor_view *view,
                             const doctor_route *route) {
    const char *compute =
        route->ordinal == FERRY_NO_GPU ? "" : doctor_device_uuid(view->visible[route->ordinal]);
    return proof->present && route->name && strcmp(proof->planned_route, route->name) == 0 &&
           strcmp(proof->planned_compute, compute) == 0;
}

// What failed in the trial joins the facts, as it does in the library, and the plan is made again.
static void heed_proof(const doctor_machine *machine, const doctor_view *view,
                       doctor_route *route) {
    const doctor_proof *proof = route->proof = &machine->proof;
    const int ordinal = doctor_view_ordinal(view, doctor_device_with_uuid(machine, proof->compute));
    ferry_route taken = FERRY_ROUTE_NONE;
    while (proof->route[0] && route->ordinal != FERRY_NO_GPU && route->ordinal != ordinal) {
        ferry_gpu *gpu = &route->seen.gpus[route->ordinal];
        gpu->failure = FERRY_REASON_GPU_FAILED;
        FERRY_SET(gpu->failure_text, "%s",
                  proof->passed_over[0] ? proof->passed_over : "that is what the trial gave");
        make_plan(route);
    }
    const ferry_route planned = route->plan.choice.route;
    if (route->ordinal != FERRY_NO_GPU && ferry_route_named(proof->route, &taken) &&
        taken == ferry_route_get(planned)->fall_back) {
        route->seen.gpus[ordinal].failed_routes |= 1U << (unsigned)planned;
        make_plan(route);
    }
    if (!proof->route[0] || route->ordinal != ordinal) {
        route->name = NULL;
        route->ordinal = FERRY_NO_GPU;
    }
    if (proof->error[0])
        FERRY_SET(route->why, "%s", proof->error);
}

void doctor_route_make(const doctor_machine *machine, const doctor_view *view, const char *device,
                       doctor_route *route) {
    see_machine(machine, view, &route->seen);
    route->proof = NULL;
    route->request = (ferry_request){.draws = true, .accept_cpu = true};
    const ferry_request_text variables = {
        doctor_variable_get(&machine->env, "FERRY_ROUTE"),
        doctor_variable_get(&machine->env, "FERRY_DEVICE"),
        doctor_variable_get(&machine->env, "FERRY_STAGING"),
    };
    ferry_request *request = &route->request;
    ferry_message error;
    const bool parsed =
        ferry_request_parse(request, (ferry_request_text){.device = device}, variables, &error);
    route->follows_variables =
        !parsed || request->route_from_environment || request->device_from_environment;
    // The machine is weighed even so, since other findings depend on that.
    if (!parsed)
        *request = (ferry_request){true, true, FERRY_ROUTE_AUTO};
    make_plan(route);
    route->planned = route->plan.choice;
    if (!parsed) {
        route->name = NULL;
        route->ordinal = FERRY_NO_GPU;
        FERRY_SET(route->why, "%s", error.text);
    }
    if (tested_this_plan(&machine->proof, view, route))
        heed_proof(machine, view, route);
}

bool doctor_route_is_proven(const doctor_route *route) {
    return route->name && route->proof && strcmp(route->proof->context, "none") != 0;
}
