// The plan is pure, so it is tested on invented machines: some chosen, and thousands at random.
#include "ferry/plan.h"

#include "support/random.h"
#include "support/test.h"

static ferry_machine machine;
static ferry_plan plan;

static void start_machine(const char *vendor, const char *renderer) {
    machine = (ferry_machine){
        .build = {.cuda = 13000, .architecture_count = 3, .architectures = {75, 80, 90}},
        .cuda = FERRY_CUDA_NO_DEVICE,
        .driver_cuda = 13000,
        .display = {.present = true, .gpu = FERRY_NO_GPU},
    };
    FERRY_SET(machine.display.vendor, "%s", vendor);
    FERRY_SET(machine.display.renderer, "%s", renderer);
}

static ferry_gpu *add_gpu(const char *name, int capability, int sms) {
    ferry_gpu *gpu = &machine.gpus[machine.gpu_count++];
    *gpu = (ferry_gpu){.capability = capability, .sms = sms, .clock_mhz = 1500};
    FERRY_SET(gpu->name, "%s", name);
    FERRY_SET(gpu->uuid, "GPU-%08x", (unsigned)machine.gpu_count);
    machine.cuda = FERRY_CUDA_READY;
    return gpu;
}

static void make_plan(const char *route, const char *device, bool accept_cpu) {
    ferry_request request;
    const ferry_desc desc = {.route = route, .device = device, .accept_cpu = accept_cpu};
    assert_int_equal(ferry_request_read(&desc, &request), FERRY_OK);
    ferry_plan_make(&machine, &request, &plan);
}

TEST(a_laptop_is_staged_and_told_how_to_offload) {
    start_machine("Intel", "Mesa Intel(R) UHD Graphics");
    add_gpu("RTX 4060 Laptop", 89, 24);
    make_plan("auto", "auto", true);
    assert_int_equal(plan.choices[0].route, FERRY_ROUTE_STAGED);
    make_plan("direct", "auto", true);
    assert_int_equal(plan.choice_count, 0);
    assert_contains(plan.why, "Mesa Intel(R) UHD Graphics");
    assert_contains(plan.why, "RTX 4060 Laptop");
    assert_contains(plan.why, "__NV_PRIME_RENDER_OFFLOAD=1");
}

TEST(the_cause_of_a_mismatch_comes_from_the_machine) {
    start_machine("NVIDIA Corporation", "Quadro P400");
    add_gpu("A100", 80, 108);
    machine.visible_devices_set = true;
    machine.visible_devices = ferry_quote("1\r");
    make_plan("auto", "auto", false);
    assert_contains(plan.why, "CUDA_VISIBLE_DEVICES=\"1\\x0d\" hides");
    machine.wsl = true;
    make_plan("auto", "auto", false);
    assert_contains(plan.why, "WSL2");
}

TEST(a_display_gpu_that_the_build_cannot_serve_only_draws) {
    start_machine("NVIDIA Corporation", "Quadro P400");
    add_gpu("Quadro P400", 61, 2);
    add_gpu("A100", 80, 108);
    machine.display.gpu = 0;
    make_plan("auto", "auto", false);
    assert_int_equal(plan.choice_count, 1);
    assert_int_equal(plan.choices[0].gpu, 1);
    assert_contains(plan.why, "no code for Quadro P400");
}

TEST(a_jetson_orin_needs_machine_code_of_its_own) {
    start_machine("Mesa", "llvmpipe");
    add_gpu("Orin", 87, 16);
    make_plan("auto", "auto", false);
    assert_int_equal(plan.choice_count, 0);
    machine.build.architectures[1] = 87;
    make_plan("auto", "auto", false);
    assert_int_equal(plan.choice_count, 1);
    machine.gpus[0].capability = 89;
    make_plan("auto", "auto", false);
    assert_int_equal(plan.choice_count, 0);
}

TEST(ptx_serves_a_newer_gpu_only_if_the_driver_can_compile_it) {
    start_machine("Mesa", "llvmpipe");
    add_gpu("Future", 120, 170);
    machine.build.cuda = 13010;
    make_plan("auto", "auto", false);
    assert_int_equal(plan.choice_count, 0);
    machine.driver_cuda = 13010;
    make_plan("auto", "auto", false);
    assert_int_equal(plan.choice_count, 1);
}

TEST(misspelt_requests_are_refused_with_the_choices) {
    static const char *const devices[] = {"",    "-1",    "0,1",     "1.5",       "GPU-",
                                          "gpu", "GPU-x", "17:00.1", "1:2:3:4.0", "99999999999"};
    for (size_t i = 0; i < COUNT(devices); i++) {
        assert_int_equal(ferry_check_request("auto", devices[i]), FERRY_ERROR_ARGUMENT);
        assert_contains(ferry_last_error(), "fastest");
    }
    assert_int_equal(ferry_check_request("none", "auto"), FERRY_ERROR_ARGUMENT);
    assert_contains(ferry_last_error(), "staged");
}

// ---- Properties ---------------------------------------------------------------------------------

static void invent_machine(void) {
    static const int capabilities[] = {60, 70, 75, 86, 90, 120};
    start_machine("Vendor", "Renderer");
    for (int count = random_below(6); count > 0; count--)
        add_gpu("GPU", capabilities[random_below(6)], 10 + 10 * random_below(3))->prohibited =
            random_below(8) == 0;
    machine.display.gpu = random_below(machine.gpu_count + 1) - 1;
}

static bool usable(int gpu) {
    return gpu >= 0 && machine.gpus[gpu].capability >= 75 && !machine.gpus[gpu].prohibited;
}

static int strongest_usable(void) {
    int best = FERRY_NO_GPU;
    for (int gpu = 0; gpu < machine.gpu_count; gpu++)
        if (usable(gpu) && (best < 0 || machine.gpus[gpu].sms > machine.gpus[best].sms))
            best = gpu;
    return best;
}

TEST(by_default_the_three_rules_hold) {
    for (int trial = 0; trial < 2000; trial++) {
        invent_machine();
        make_plan("auto", "auto", true);
        const int display = machine.display.gpu, strongest = strongest_usable();
        const ferry_route otherwise = strongest >= 0 ? FERRY_ROUTE_STAGED : FERRY_ROUTE_CPU;
        assert_int_equal(plan.choices[0].gpu, usable(display) ? display : strongest);
        assert_int_equal(plan.choices[0].route, usable(display) ? FERRY_ROUTE_DIRECT : otherwise);
        assert_int_equal(plan.choices[plan.choice_count - 1].route, FERRY_ROUTE_CPU);
    }
}

static void assert_honours(ferry_choice choice, ferry_route route, const char *device) {
    if (route != FERRY_ROUTE_AUTO)
        assert_int_equal(choice.route, route);
    if (choice.route == FERRY_ROUTE_DIRECT || strcmp(device, "display") == 0)
        assert_int_equal(choice.gpu, machine.display.gpu);
    if (strcmp(device, "fastest") == 0)
        assert_int_equal(choice.gpu, strongest_usable());
    if (strcmp(device, "1") == 0 || strcmp(device, "GPU-00000002") == 0)
        assert_int_equal(choice.gpu, 1);
    assert_true(choice.route == FERRY_ROUTE_CPU ? strcmp(device, "auto") == 0 : usable(choice.gpu));
}

TEST(a_request_is_honoured_or_refused_and_never_replaced) {
    static const char *const devices[] = {"auto", "display", "fastest", "1", "GPU-00000002"};
    int honoured = 0;
    for (int trial = 0; trial < 5000; trial++) {
        invent_machine();
        const ferry_route route = (ferry_route)random_below(FERRY_ROUTE_CPU + 1);
        const char *device = devices[random_below(5)];
        const bool accept_cpu = random_below(2);
        make_plan(ferry_route_name(route), device, accept_cpu);
        assert_true(plan.why[0] != '\0');
        honoured += plan.choice_count > 0;
        for (int i = 0; i < plan.choice_count; i++) {
            assert_honours(plan.choices[i], route, device);
            assert_true(accept_cpu || plan.choices[i].route != FERRY_ROUTE_CPU);
        }
    }
    assert_in_range(honoured, 500, 4500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_laptop_is_staged_and_told_how_to_offload),
        cmocka_unit_test(the_cause_of_a_mismatch_comes_from_the_machine),
        cmocka_unit_test(a_display_gpu_that_the_build_cannot_serve_only_draws),
        cmocka_unit_test(a_jetson_orin_needs_machine_code_of_its_own),
        cmocka_unit_test(ptx_serves_a_newer_gpu_only_if_the_driver_can_compile_it),
        cmocka_unit_test(misspelt_requests_are_refused_with_the_choices),
        cmocka_unit_test(by_default_the_three_rules_hold),
        cmocka_unit_test(a_request_is_honoured_or_refused_and_never_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
