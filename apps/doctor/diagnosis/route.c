#include "doctor/diagnosis/route.h"

#include <ctype.h>
#include <string.h>

#include "doctor/machine/variables.h"
#include "ferry/cause.h"

// From CUDA 11 on, a program runs on any driver of its major version.
bool doctor_driver_is_too_old(const doctor_machine *machine) {
    const int driver = machine->driver.cuda, build = machine->build.cuda;
    if (driver == DOCTOR_UNKNOWN || build == DOCTOR_UNKNOWN)
        return false;
    return build >= 11000 ? driver / 1000 < build / 1000 : driver < build;
}

bool doctor_gpu_is_taken(const doctor_gpu *gpu) {
    return gpu->compute_mode == DOCTOR_MODE_EXCLUSIVE && gpu->processes > 0;
}

// ---- The machine as the library would gather it -------------------------------------------------

static ferry_cuda_state cuda_state(const doctor_machine *machine, const doctor_view *view) {
    if (machine->build.cuda == DOCTOR_UNKNOWN)
        return FERRY_CUDA_NOT_BUILT;
    if (!machine->driver.present)
        return FERRY_CUDA_NO_DRIVER;
    if (view->cuda_init == DOCTOR_INIT_STUB)
        return FERRY_CUDA_STUB_DRIVER;
    if (doctor_driver_is_too_old(machine))
        return FERRY_CUDA_OLD_DRIVER;
    if (view->cuda_init != FERRY_INIT_OK && view->cuda_init != FERRY_INIT_NO_DEVICE)
        return FERRY_CUDA_BROKEN;
    return view->count > 0 ? FERRY_CUDA_READY : FERRY_CUDA_NO_DEVICE;
}

static void see_gpu(doctor_device device, ferry_gpu *gpu) {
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
}

// With no display, the plan is the one for another vendor's.
static void see_display(const doctor_machine *machine, const doctor_view *view,
                        ferry_machine *seen) {
    const doctor_gl *gl = &machine->gl;
    ferry_display *display = &seen->display;
    *display = (ferry_display){.present = true, .gpu = FERRY_NO_GPU};
    FERRY_SET(display->vendor, "%s", gl->vendor);
    FERRY_SET(display->renderer, "%s", gl->present ? gl->renderer : "a renderer with no window");
    FERRY_SET(display->uuid, "%s", gl->uuid);
    if (seen->gpu_count > 0 && gl->interop != DOCTOR_NO && !seen->wsl)
        display->gpu = doctor_view_ordinal(view, (doctor_device){doctor_display_gpu(machine)});
}

// A file that does not list the architectures is taken to have those of its GPUs.
static void see_build(const doctor_machine *machine, ferry_machine *seen) {
    ferry_build *build = &seen->build;
    *build = machine->build;
    seen->driver_cuda = machine->driver.cuda != DOCTOR_UNKNOWN ? machine->driver.cuda : build->cuda;
    if (build->architecture_count != DOCTOR_UNKNOWN)
        return;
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

bool doctor_build_serves(const doctor_machine *machine, const doctor_gpu *gpu) {
    ferry_machine seen = {.gpu_count = 1, .gpus = {{.capability = gpu->capability}}};
    see_build(machine, &seen);
    return !ferry_cause_gpu_unusable(&seen, 0).why[0];
}

static void see_machine(const doctor_machine *machine, const doctor_view *view,
                        ferry_machine *seen) {
    see_build(machine, seen);
    seen->cuda = cuda_state(machine, view);
    if (view->cuda_init == DOCTOR_UNKNOWN)
        FERRY_SET(seen->cuda_error, "cuInit did not return");
    else
        FERRY_SET(seen->cuda_error, "error %d", view->cuda_init);
    for (int ordinal = 0; ordinal < view->count; ordinal++)
        see_gpu(view->visible[ordinal], &seen->gpus[ordinal]);
    seen->gpu_count = seen->cuda == FERRY_CUDA_READY ? view->count : 0;
    // The variable is not to blame where the driver has no GPU to show.
    seen->visible_devices_set = view->value && view->driver_init == FERRY_INIT_OK;
    seen->visible_devices = ferry_quote(view->value ? view->value : "");
    seen->wsl = doctor_is_wsl(machine);
    see_display(machine, view, seen);
}

// ---- The choice ---------------------------------------------------------------------------------

// The library finds a taken GPU out by opening it, and goes on to its next choice.
static void follow_plan(const doctor_view *view, doctor_route *route) {
    const ferry_plan *plan = &route->plan;
    FERRY_SET(route->why, "%s", plan->why);
    for (int i = 0; i < plan->choice_count && !route->name; i++) {
        const int ordinal = plan->choices[i].gpu;
        if (ordinal != FERRY_NO_GPU && doctor_gpu_is_taken(view->visible[ordinal].gpu)) {
            FERRY_SET(route->why, "another process holds CUDA device %d, %s", ordinal,
                      view->visible[ordinal].gpu->name);
        } else {
            route->name = ferry_route_name(plan->choices[i].route);
            route->ordinal = ordinal;
        }
    }
}

static bool tested_this_plan(const doctor_proof *proof, const doctor_view *view,
                             const doctor_route *route) {
    const char *compute =
        route->ordinal == FERRY_NO_GPU ? "" : doctor_device_uuid(view->visible[route->ordinal]);
    return proof->present && route->name && strcmp(proof->planned_route, route->name) == 0 &&
           strcmp(proof->planned_compute, compute) == 0;
}

// What really happened outweighs the plan, provided that the request would have allowed it.
static void heed_proof(const doctor_machine *machine, const doctor_view *view,
                       doctor_route *route) {
    const doctor_proof *proof = route->proof = &machine->proof;
    const int ordinal = doctor_view_ordinal(view, doctor_device_with_uuid(machine, proof->compute));
    const bool moved = ordinal != route->ordinal;
    const char *planned = route->name;
    route->name = NULL;
    route->ordinal = FERRY_NO_GPU;
    for (int i = 0; i < route->plan.choice_count && proof->route[0]; i++) {
        if (route->plan.choices[i].gpu == ordinal) {
            const bool fell_back = strcmp(proof->route, "staged") == 0 && ordinal != FERRY_NO_GPU;
            route->name = fell_back ? "staged" : ferry_route_name(route->plan.choices[i].route);
            route->ordinal = ordinal;
        }
    }
    if (proof->error[0])
        FERRY_SET(route->why, "%s", proof->error);
    else if (moved)
        FERRY_SET(route->why, "%s",
                  proof->passed_over[0] ? proof->passed_over : "that is what the trial gave");
    else if (route->name && strcmp(route->name, planned) != 0)
        FERRY_SET(route->why, "the %s route failed", planned);
}

// The plan is for a program that draws, and the library knows one by its GL loader.
static ferry_proc never_loads(const char *name) {
    (void)name;
    return NULL;
}

void doctor_route_make(const doctor_machine *machine, const doctor_view *view, const char *device,
                       doctor_route *route) {
    route->name = NULL;
    route->ordinal = FERRY_NO_GPU;
    route->proof = NULL;
    see_machine(machine, view, &route->seen);

    const ferry_variables variables = {
        doctor_variable_get(&machine->env, "FERRY_ROUTE"),
        doctor_variable_get(&machine->env, "FERRY_DEVICE"),
        doctor_variable_get(&machine->env, "FERRY_STAGING"),
    };
    ferry_request request;
    const ferry_desc desc = {.get_proc_address = never_loads, .device = device, .accept_cpu = true};
    const bool parsed = ferry_request_parse(&desc, &variables, &request) == FERRY_OK;
    route->follows_variables =
        !parsed || request.route_from_environment || request.device_from_environment;
    if (!parsed) {
        FERRY_SET(route->why, "%s", ferry_last_error());
        return;
    }
    route->device_named = request.device.kind != FERRY_DEVICE_AUTO;
    if (!machine->gl.present && request.device.kind == FERRY_DEVICE_DISPLAY) {
        FERRY_SET(route->why, "the device \"display\" was asked for, and there is no display");
        return;
    }
    if (!machine->gl.present && request.route >= FERRY_ROUTE_DIRECT &&
        request.route <= FERRY_ROUTE_PEER) {
        FERRY_SET(route->why, "FERRY_ROUTE is %s, and there is no display to draw on",
                  ferry_route_name(request.route));
        return;
    }
    ferry_plan_make(&route->seen, &request, &route->plan);
    if (!machine->gl.present && route->plan.choice_count > 0 &&
        route->plan.choices[0].route == FERRY_ROUTE_STAGED && request.route == FERRY_ROUTE_AUTO)
        FERRY_SET(route->plan.why, "no display is drawn by a CUDA GPU");
    follow_plan(view, route);
    if (tested_this_plan(&machine->proof, view, route))
        heed_proof(machine, view, route);
}

bool doctor_route_is_proven(const doctor_route *route) {
    return route->name && route->proof && strcmp(route->proof->context, "none") != 0;
}
