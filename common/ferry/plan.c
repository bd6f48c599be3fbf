// The rule, when nothing is asked for:
//   1. If CUDA can use the GPU that draws, compute there: direct.
//   2. Otherwise compute on the strongest usable GPU: staged.
//   3. Otherwise compute on the CPU.
// A request narrows the choice of GPU down. Only a request leads to imported or peer.
#include "ferry/plan.h"

#include <string.h>

#include "ferry/cause.h"

static bool is_usable(const ferry_machine *machine, int gpu) {
    return gpu != FERRY_NO_GPU && ferry_cause_gpu_unusable(machine, gpu).why[0] == '\0';
}

typedef struct ranking {
    int gpus[FERRY_MAX_GPUS];
    int count;
} ranking;

// The usable GPUs, strongest first. Insertion sort is stable, so CUDA's order breaks ties.
static ranking rank_gpus(const ferry_machine *machine) {
    ranking ranked = {.count = 0};
    for (int gpu = 0; gpu < machine->gpu_count; gpu++) {
        if (!is_usable(machine, gpu))
            continue;
        int place = ranked.count++;
        for (; place > 0; place--) {
            if (ferry_gpu_strength(&machine->gpus[ranked.gpus[place - 1]]) >=
                ferry_gpu_strength(&machine->gpus[gpu]))
                break;
            ranked.gpus[place] = ranked.gpus[place - 1];
        }
        ranked.gpus[place] = gpu;
    }
    return ranked;
}

static void refuse(ferry_plan *plan, const char *what, ferry_cause cause) {
    FERRY_SET(plan->why, "%s: %s. To fix that, %s", what, cause.why, cause.fix);
}

static bool needs_one_gpu(ferry_route route) {
    return route == FERRY_ROUTE_DIRECT || route == FERRY_ROUTE_IMPORTED;
}

static void refuse_two_gpus(const ferry_machine *machine, ferry_route route, int gpu,
                            ferry_plan *plan) {
    FERRY_SET(plan->why,
              "the %s route needs one GPU to draw and compute, but %s draws and %s would compute",
              ferry_route_name(route), machine->display.renderer, machine->gpus[gpu].name);
    if (is_usable(machine, machine->display.gpu)) {
        FERRY_APPEND(plan->why, FERRY_OTHER_ROUTE ", or for the device \"display\"");
    } else {
        const ferry_cause cause = ferry_cause_no_match(machine);
        FERRY_APPEND(plan->why, " (%s)" FERRY_OTHER_ROUTE " or leave it on auto; or %s", cause.why,
                     cause.fix);
    }
}

// The display's GPU only receives copies, so the build needs no code for it.
static bool can_be_peer(const ferry_machine *machine, ferry_plan *plan) {
    const int gpu = machine->display.gpu;
    if (gpu != FERRY_NO_GPU && !machine->gpus[gpu].prohibited)
        return true;
    const ferry_cause cause = ferry_cause_no_match(machine);
    FERRY_SET(plan->why,
              "the peer route needs CUDA on the GPU that draws, but %s draws (%s)" FERRY_OTHER_ROUTE
              " or leave it on auto; or %s",
              machine->display.renderer, cause.why, cause.fix);
    return false;
}

static bool is_named(const ferry_device_request *device, const ferry_gpu *gpu, int ordinal) {
    if (device->kind == FERRY_DEVICE_ORDINAL)
        return device->ordinal == ordinal;
    if (device->kind == FERRY_DEVICE_PCI)
        return strcmp(gpu->pci, device->id) == 0;
    return strncmp(gpu->uuid, device->id, strlen(device->id)) == 0;
}

// The one GPU that an ordinal, UUID or PCI address names; or FERRY_NO_GPU, with a refusal.
static int find_named(const ferry_machine *machine, const ferry_device_request *device,
                      ferry_plan *plan) {
    int found = FERRY_NO_GPU;
    int matches = 0;
    for (int gpu = 0; gpu < machine->gpu_count; gpu++) {
        if (is_named(device, &machine->gpus[gpu], gpu)) {
            found = gpu;
            matches++;
        }
    }
    if (matches == 1 && is_usable(machine, found))
        return found;
    if (matches == 1) {
        refuse(plan, "the device that was asked for cannot be used",
               ferry_cause_gpu_unusable(machine, found));
        return FERRY_NO_GPU;
    }
    FERRY_SET(plan->why, "the device %s matches %s", device->spelling.text,
              matches == 0 ? "no visible GPU" : "several GPUs");
    if (machine->visible_devices_set)
        FERRY_APPEND(plan->why, " under CUDA_VISIBLE_DEVICES=%s", machine->visible_devices.text);
    FERRY_APPEND(plan->why, ". Name one of these");
    for (int gpu = 0; gpu < machine->gpu_count; gpu++)
        FERRY_APPEND(plan->why, "%s %d (%s, %s)", gpu == 0 ? ":" : ",", gpu,
                     machine->gpus[gpu].name, machine->gpus[gpu].uuid);
    return FERRY_NO_GPU;
}

static int find_display(const ferry_machine *machine, ferry_plan *plan) {
    if (is_usable(machine, machine->display.gpu))
        return machine->display.gpu;
    if (machine->display.present) {
        char what[FERRY_MESSAGE_SIZE / 2];
        FERRY_SET(what, "CUDA cannot compute on the display, %s", machine->display.renderer);
        refuse(plan, what, ferry_cause_no_match(machine));
    } else {
        FERRY_SET(plan->why, "nothing is drawn, so there is no \"display\" device. Name another");
    }
    return FERRY_NO_GPU;
}

// The GPU to try first; or FERRY_NO_GPU, with a refusal.
static int first_gpu(const ferry_machine *machine, const ferry_request *request,
                     const ranking *ranked, ferry_plan *plan) {
    const int strongest = ranked->gpus[0];
    switch (request->device.kind) {
    case FERRY_DEVICE_AUTO:
        if (request->route == FERRY_ROUTE_PEER)
            return strongest == machine->display.gpu && ranked->count > 1 ? ranked->gpus[1]
                                                                          : strongest;
        if (request->route != FERRY_ROUTE_STAGED && is_usable(machine, machine->display.gpu))
            return machine->display.gpu;
        return strongest;
    case FERRY_DEVICE_FASTEST:
        return strongest;
    case FERRY_DEVICE_DISPLAY:
        return find_display(machine, plan);
    case FERRY_DEVICE_ORDINAL:
    case FERRY_DEVICE_UUID:
    case FERRY_DEVICE_PCI:
        break;
    }
    return find_named(machine, &request->device, plan);
}

static void add_choice(ferry_plan *plan, int gpu, ferry_route route) {
    plan->choices[plan->choice_count++] = (ferry_choice){gpu, route};
}

static void add_gpu(const ferry_machine *machine, const ferry_request *request, int gpu,
                    ferry_plan *plan) {
    if (!machine->display.present)
        add_choice(plan, gpu, FERRY_ROUTE_NONE);
    else if (request->route != FERRY_ROUTE_AUTO)
        add_choice(plan, gpu, request->route);
    else if (gpu == machine->display.gpu)
        add_choice(plan, gpu, FERRY_ROUTE_DIRECT);
    else
        add_choice(plan, gpu, FERRY_ROUTE_STAGED);
}

static void say_why(const ferry_machine *machine, const ferry_request *request, ferry_plan *plan) {
    const ferry_route route = plan->choices[0].route;
    const bool device_asked = request->device.kind != FERRY_DEVICE_AUTO;
    if (request->route != FERRY_ROUTE_AUTO)
        FERRY_SET(plan->why, "that route was asked for");
    else if (route == FERRY_ROUTE_DIRECT)
        FERRY_SET(plan->why, "CUDA and GL are on one GPU");
    else if (route == FERRY_ROUTE_NONE)
        FERRY_SET(plan->why, "%s",
                  device_asked ? "that GPU was asked for" : "it is the strongest usable GPU");
    else if (is_usable(machine, machine->display.gpu))
        FERRY_SET(plan->why, "the GPU that was asked for is not the one that draws");
    else
        FERRY_SET(plan->why, "%s", ferry_cause_no_match(machine).why);
}

static void choose_gpus(const ferry_machine *machine, const ferry_request *request,
                        ferry_plan *plan) {
    const bool any_device = request->device.kind == FERRY_DEVICE_AUTO;
    const bool cpu_will_do =
        request->accept_cpu && any_device && request->route == FERRY_ROUTE_AUTO;
    const ranking ranked = rank_gpus(machine);
    if (ranked.count == 0 && cpu_will_do) {
        add_choice(plan, FERRY_NO_GPU, FERRY_ROUTE_CPU);
        FERRY_SET(plan->why, "%s", ferry_cause_no_gpu(machine).why);
        return;
    }
    if (ranked.count == 0) {
        char what[FERRY_MESSAGE_SIZE / 2] = "a CUDA GPU is needed";
        if (machine->display.present)
            FERRY_APPEND(what, " to compute what %s draws", machine->display.renderer);
        refuse(plan, what, ferry_cause_no_gpu(machine));
        if (request->accept_cpu)
            FERRY_APPEND(plan->why, "; or leave the route and device on auto to use the CPU");
        return;
    }

    const int first = first_gpu(machine, request, &ranked, plan);
    if (first == FERRY_NO_GPU)
        return;
    if (needs_one_gpu(request->route) && first != machine->display.gpu) {
        refuse_two_gpus(machine, request->route, first, plan);
        return;
    }
    if (request->route == FERRY_ROUTE_PEER && !can_be_peer(machine, plan))
        return;
    add_gpu(machine, request, first, plan);
    for (int i = 0; i < ranked.count; i++)
        if (any_device && !needs_one_gpu(request->route) && ranked.gpus[i] != first)
            add_gpu(machine, request, ranked.gpus[i], plan);
    if (cpu_will_do)
        add_choice(plan, FERRY_NO_GPU, FERRY_ROUTE_CPU);
    say_why(machine, request, plan);
}

static void choose(const ferry_machine *machine, const ferry_request *request, ferry_plan *plan) {
    const ferry_route route = request->route;
    if (route == FERRY_ROUTE_CPU && !request->accept_cpu) {
        FERRY_SET(plan->why, "this program cannot compute on the CPU. Ask for another route");
    } else if (route == FERRY_ROUTE_CPU && request->device.kind != FERRY_DEVICE_AUTO) {
        FERRY_SET(plan->why, "the cpu route uses no GPU, yet the device %s was named. Drop one",
                  request->device.spelling.text);
    } else if (route == FERRY_ROUTE_CPU) {
        add_choice(plan, FERRY_NO_GPU, FERRY_ROUTE_CPU);
        say_why(machine, request, plan);
    } else if (route != FERRY_ROUTE_AUTO && !machine->display.present) {
        FERRY_SET(plan->why, "the %s route leads to GL, but nothing is drawn. Leave it on auto",
                  ferry_route_name(route));
    } else {
        choose_gpus(machine, request, plan);
    }
}

static void describe_gpu(const ferry_machine *machine, int ordinal, ferry_plan *plan) {
    const ferry_gpu *gpu = &machine->gpus[ordinal];
    FERRY_APPEND(plan->reasons, "CUDA device %d is %s: capability %s, %d SMs at %d MHz, %s, %s.\n",
                 ordinal, gpu->name, ferry_format_capability(gpu->capability).text, gpu->sms,
                 gpu->clock_mhz, gpu->pci, gpu->uuid);
    const ferry_cause cause = ferry_cause_gpu_unusable(machine, ordinal);
    if (cause.why[0] != '\0')
        FERRY_APPEND(plan->reasons, "It is unusable: %s. To fix that, %s.\n", cause.why, cause.fix);
}

static void describe_machine(const ferry_machine *machine, ferry_plan *plan) {
    const ferry_display *display = &machine->display;
    if (display->present)
        FERRY_APPEND(plan->reasons, "GL draws with %s, from %s.\n", display->renderer,
                     display->vendor);
    if (machine->visible_devices_set)
        FERRY_APPEND(plan->reasons, "CUDA_VISIBLE_DEVICES is %s.\n", machine->visible_devices.text);
    for (int gpu = 0; gpu < machine->gpu_count; gpu++)
        describe_gpu(machine, gpu, plan);

    if (machine->cuda == FERRY_CUDA_NOT_ASKED)
        return;
    if (machine->gpu_count == 0) {
        const ferry_cause cause = ferry_cause_no_gpu(machine);
        FERRY_APPEND(plan->reasons, "There is no CUDA device: %s. To get one, %s.\n", cause.why,
                     cause.fix);
    } else if (display->gpu != FERRY_NO_GPU) {
        FERRY_APPEND(plan->reasons, "cudaGLGetDevices names device %d.\n", display->gpu);
    } else if (display->present) {
        const ferry_cause cause = ferry_cause_no_match(machine);
        FERRY_APPEND(plan->reasons,
                     "cudaGLGetDevices names no device: %s. For the direct route, %s.\n", cause.why,
                     cause.fix);
    }
}

void ferry_plan_make(const ferry_machine *machine, const ferry_request *request, ferry_plan *plan) {
    memset(plan, 0, sizeof *plan);
    describe_machine(machine, plan);
    choose(machine, request, plan);
    if (request->route_from_environment)
        FERRY_APPEND(plan->why, "; FERRY_ROUTE is %s", ferry_route_name(request->route));
    if (request->device_from_environment)
        FERRY_APPEND(plan->why, "; FERRY_DEVICE is %s", request->device.spelling.text);
}
