ferry_find_dependency(cmocka::cmocka libcmocka-dev cmocka.h cmocka)
set(test_folder ${CMAKE_CURRENT_BINARY_DIR})

add_library(test_support STATIC support/context.c support/program.c support/random.c
    support/gpu.c support/images.c library/channel_suite.c library/object_suite.c
    library/other_context.c library/process_suite.c library/range_suite.c library/send_suite.c
    library/contents.c library/stress.c library/suite.c library/together_suite.c)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE SANITIZED=$<BOOL:${FERRY_SANITIZE}>)
target_link_libraries(test_support PUBLIC ferry_demo ferry_demo_private
    ferry_display_private ferry_core_private cmocka::cmocka PNG::png
    PRIVATE OpenGL::EGL)

add_executable(window_vendor support/window_vendor.c)
target_include_directories(window_vendor PRIVATE .)
target_link_libraries(window_vendor PRIVATE glfw OpenGL::OpenGL cmocka::cmocka)
set_target_properties(window_vendor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${test_folder})

add_library(strict_gl MODULE support/strict_gl.c)
target_compile_definitions(strict_gl PRIVATE _GNU_SOURCE)
target_link_libraries(strict_gl PRIVATE glfw OpenGL::OpenGL OpenGL::EGL ${CMAKE_DL_LIBS})
add_dependencies(test_support window_vendor strict_gl)

add_library(keep_loaded MODULE support/keep_loaded.c)
set_target_properties(keep_loaded strict_gl PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
if(FERRY_SANITIZE)
    # An exit status of its own, so that a report is never taken for an expected refusal.
    set(sanitizer_environment LD_PRELOAD=$<TARGET_FILE_NAME:keep_loaded>
        ASAN_OPTIONS=verify_asan_link_order=0:exitcode=98 UBSAN_OPTIONS=exitcode=98)
endif()

# ferry_test_program(library/plan LIBRARY...) builds library/plan.c as library_plan.
function(ferry_test_program source)
    string(REPLACE / _ name ${source})
    add_executable(${name} ${PROJECT_SOURCE_DIR}/tests/${source}.c)
    target_link_libraries(${name} PRIVATE test_support ferry_demo ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${test_folder})
endfunction()

# ferry_test(NAME [GPU] [DISPLAY x11|wayland] [ARGUMENT A] [PROGRAM P | SCRIPT S]
#            [SET VARIABLE=VALUE...])
# A test sees no display and no GPU but those that it asks for, so it acts alike on every machine.
# Its GL contexts are debug contexts, whose errors fail it.
function(ferry_test name)
    cmake_parse_arguments(TEST GPU "DISPLAY;ARGUMENT;PROGRAM;SCRIPT" SET ${ARGN})
    if(TEST_SCRIPT)
        set(command ${PROJECT_SOURCE_DIR}/tests/${TEST_SCRIPT})
    elseif(TEST_PROGRAM)
        set(command $<TARGET_FILE:${TEST_PROGRAM}>)
    else()
        set(command $<TARGET_FILE:${name}>)
    endif()
    if(TEST_DISPLAY)
        set(wrapper ${PROJECT_SOURCE_DIR}/tests/support/with-display ${TEST_DISPLAY})
    endif()
    add_test(NAME ${name} COMMAND ${wrapper} ${command} ${TEST_ARGUMENT})

    set(changes PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                PATH=path_list_prepend:${test_folder}
                # LD_PRELOAD cannot hold a path with a space in it.
                LD_LIBRARY_PATH=path_list_prepend:${test_folder})
    foreach(variable DISPLAY WAYLAND_DISPLAY XDG_SESSION_TYPE FERRY_ROUTE FERRY_DEVICE
                     FERRY_STAGING __GLX_VENDOR_LIBRARY_NAME __NV_PRIME_RENDER_OFFLOAD)
        list(APPEND changes ${variable}=unset:)
    endforeach()
    if(TEST_GPU)
        set_tests_properties(${name} PROPERTIES LABELS gpu RESOURCE_LOCK gpu)
        set_property(GLOBAL APPEND PROPERTY gpu_tests ${name})
    else()
        list(APPEND changes CUDA_VISIBLE_DEVICES=set:-1)
    endif()
    if(FERRY_FAIL_SKIPS AND NOT TEST_GPU)
        set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
    else()
        set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
        ENVIRONMENT "LC_ALL=C;FERRY_GL_DEBUG=1;${sanitizer_environment};${TEST_SET}"
        ENVIRONMENT_MODIFICATION "${changes}")
endfunction()

foreach(source library/plan library/channels_cpu demo/numbers demo/flags demo/files demo/window
               demo/panel demo/controls demo/timeline demo/wayland
               bench/program ocean/program setup/run_script)
    ferry_test_program(${source} ferry)
endforeach()
foreach(name heights motion surface)
    ferry_test_program(ocean/${name} ocean_solver ferry_demo ferry)
    target_sources(ocean_${name} PRIVATE ocean/probe.c)
    ferry_test(ocean_${name})
endforeach()
foreach(name library_plan library_channels_cpu demo_numbers demo_flags demo_files ocean_program
             bench_program)
    ferry_test(${name})
endforeach()
ferry_test_program(demo/fft ferry OpenMP::OpenMP_C)
ferry_test(demo_fft)
ferry_test_program(demo/render_graph ferry)
ferry_test(demo_render_graph)
add_library(odd_disk MODULE demo/odd_disk.c)
set_target_properties(odd_disk PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
foreach(name streams colours)
    ferry_test_program(demo/${name} ferry)
    ferry_test(demo_${name} SET FERRY_SOURCE=${PROJECT_SOURCE_DIR})
endforeach()
ferry_test(demo_colours_ffmpeg PROGRAM demo_colours ARGUMENT ffmpeg
    SET FERRY_SOURCE=${PROJECT_SOURCE_DIR})
ferry_test(demo_window DISPLAY x11)
ferry_test(demo_panel DISPLAY x11)
ferry_test(demo_controls DISPLAY x11)
ferry_test(demo_timeline)
ferry_test(demo_wayland DISPLAY wayland)
ferry_test_program(demo/lost ferry)
ferry_test(demo_lost DISPLAY x11)
add_library(mishap MODULE demo/mishap.c)
add_library(peek MODULE demo/peek.c)
target_link_libraries(peek PRIVATE glfw OpenGL::OpenGL ${CMAKE_DL_LIBS})
set_target_properties(mishap peek PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
ferry_test(setup_run_script SET FERRY_SOURCE=${PROJECT_SOURCE_DIR})
ferry_test_program(setup/toolkit ferry)
ferry_test(setup_toolkit SET FERRY_SOURCE=${PROJECT_SOURCE_DIR})
if(FERRY_WITH_CUDA)
    ferry_test(setup_toolkit_real PROGRAM setup_toolkit ARGUMENT real
        SET FERRY_SOURCE=${PROJECT_SOURCE_DIR} FERRY_NVCC=${CMAKE_CUDA_COMPILER}
            CUDAHOSTCXX=${CMAKE_CUDA_HOST_COMPILER} "CUDAFLAGS=${CMAKE_CUDA_FLAGS}")
endif()

# These run a demo's step on the CPU, and again on a GPU.
foreach(source ocean/classic nbody/physics fluid/physics fractal/sets bloom/convolution
               surface/mesh)
    get_filename_component(demo ${source} DIRECTORY)
    string(REPLACE / _ name ${source})
    ferry_test_program(${source} ${demo}_solver KissFFT::float ferry_demo ferry)
    target_sources(${name} PRIVATE support/simulation.c)
    ferry_test(${name})
    if(FERRY_WITH_CUDA)
        ferry_find_cufft_at_run_time(${name})
        ferry_test(${name}_gpu GPU PROGRAM ${name} ARGUMENT gpu)
    endif()
endforeach()
ferry_test_program(demo/verdicts ferry)
ferry_test(demo_verdicts)
if(FERRY_WITH_CUDA)
    ferry_test(demo_verdicts_gpu GPU PROGRAM demo_verdicts ARGUMENT gpu)
endif()
foreach(source nbody/program fluid/program demo/patterns demo/gl_rules)
    string(REPLACE / _ name ${source})
    ferry_test_program(${source} ferry)
    ferry_test(${name} DISPLAY x11)
endforeach()

add_executable(card demo/card.c demo/card_machine.c)
target_include_directories(card PRIVATE .)
target_compile_definitions(card PRIVATE _GNU_SOURCE SANITIZED=$<BOOL:${FERRY_SANITIZE}>)
target_link_libraries(card PRIVATE ferry_demo glfw OpenGL::EGL X11::xlib ${CMAKE_DL_LIBS})
target_link_options(card PRIVATE LINKER:--wrap=ferry_poster_post)
set_target_properties(card PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${test_folder})

ferry_test(layers SCRIPT layers/check SET FERRY_SOURCE=${PROJECT_SOURCE_DIR}
    FERRY_BINARY=${PROJECT_BINARY_DIR} FERRY_INSTALL=$<BOOL:${FERRY_INSTALL}>)

# The exercises' checker is there to survive wrong code, which a sanitizer would report first.
if(NOT FERRY_SANITIZE)
    ferry_test(exercises SCRIPT exercises/check SET FERRY_SOURCE=${PROJECT_SOURCE_DIR}
        FERRY_WITH_CUDA=$<BOOL:${FERRY_WITH_CUDA}>)
    if(FERRY_WITH_CUDA)
        ferry_test(exercises_mistakes SCRIPT exercises/mistakes
            SET FERRY_SOURCE=${PROJECT_SOURCE_DIR})
    endif()
endif()

add_subdirectory(display)
add_subdirectory(doctor)
add_subdirectory(serve)
add_subdirectory(split)
add_subdirectory(release)
if(FERRY_WINDOWS_BUILD)
    add_subdirectory(windows)
endif()

if(NOT FERRY_WITH_CUDA)
    target_link_libraries(card PRIVATE ferry)
    return()
endif()

add_subdirectory(run)

target_link_libraries(card PRIVATE ferry_double)
target_sources(card PRIVATE demo/card_clock.c)
foreach(call double_launch cudaMemcpyAsync cudaEventRecord cudaStreamWaitEvent cudaEventSynchronize
             cudaStreamSynchronize cudaEventElapsedTime)
    target_link_options(card PRIVATE LINKER:--wrap=${call})
endforeach()
ferry_test_program(demo/watch ferry_double)
ferry_test(demo_watch)
foreach(name readback selector)
    ferry_test_program(demo/${name} ferry_double)
    ferry_test(demo_${name} DISPLAY x11)
endforeach()

ferry_test_program(setup/skips ferry_double)
ferry_test(setup_skips DISPLAY x11)

foreach(source library/opening library/channels_double library/faults library/on_request
               library/in_place library/stress_double demo/routes)
    ferry_test_program(${source} ferry_double)
    string(REPLACE / _ name ${source})
    ferry_test(${name})
endforeach()
add_library(double_driver SHARED double/driver.c)
set_target_properties(double_driver PROPERTIES NO_SONAME ON LINK_OPTIONS LINKER:-soname=libcuda.so.1
    COMPILE_OPTIONS "" LIBRARY_OUTPUT_DIRECTORY ${test_folder})
add_dependencies(library_channels_double double_driver)

ferry_test_program(library/old_contexts ferry_double OpenGL::EGL)
target_compile_definitions(library_old_contexts PRIVATE ON_GPU=0)
foreach(case gl-2.1 gl-3.3 es-3.0 es-3.2)
    string(REPLACE - ";" parts ${case})
    list(POP_FRONT parts api version)
    ferry_test(library_${case} PROGRAM library_old_contexts ARGUMENT ${api} SET OLD_VERSION=${version})
endforeach()
add_executable(library_old_contexts_gpu library/old_contexts.c)
target_compile_definitions(library_old_contexts_gpu PRIVATE ON_GPU=1)
target_link_libraries(library_old_contexts_gpu PRIVATE test_support ferry_demo ferry OpenGL::EGL)
set_target_properties(library_old_contexts_gpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${test_folder})
foreach(api gl es)
    ferry_test(library_${api}_gpu GPU PROGRAM library_old_contexts_gpu ARGUMENT ${api})
endforeach()

add_executable(library_workers library/workers.c support/random.c
    ${PROJECT_SOURCE_DIR}/common/ferry/workers.c)
target_include_directories(library_workers PRIVATE .)
target_compile_definitions(library_workers PRIVATE _GNU_SOURCE)
target_link_libraries(library_workers PRIVATE ferry_core_private ferry ferry_plan cmocka::cmocka)
set_target_properties(library_workers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${test_folder})
if(NOT FERRY_SANITIZE)
    target_compile_options(library_workers PRIVATE -fsanitize=thread -g)
    target_link_options(library_workers PRIVATE -fsanitize=thread)
endif()
ferry_test(library_workers)

# NVTX is a package of its own, which the library does without.
find_path(FERRY_NVTX_HEADERS nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
if(FERRY_NVTX_HEADERS)
    add_library(profiler MODULE library/profiler.c)
    target_include_directories(profiler SYSTEM PRIVATE ${FERRY_NVTX_HEADERS})
endif()
target_compile_definitions(demo_routes PRIVATE HAS_PROFILER=$<BOOL:${FERRY_NVTX_HEADERS}>)
add_executable(bench_on_double bench/machine.c)
target_link_libraries(bench_on_double PRIVATE bench_core ferry_double OpenGL::EGL ${CMAKE_DL_LIBS})
target_compile_definitions(bench_on_double PRIVATE _GNU_SOURCE)
set_target_properties(bench_on_double PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${test_folder})
ferry_test(bench_double PROGRAM bench_program ARGUMENT double)
ferry_test(library_channels_gl33 PROGRAM library_channels_double ARGUMENT gl33
    SET MESA_GL_VERSION_OVERRIDE=3.3 MESA_EXTENSION_OVERRIDE=-GL_ARB_buffer_storage)

ferry_test_program(library/channels_gpu ferry)
target_sources(library_channels_gpu PRIVATE library/array_kernels.cu)
ferry_test(library_channels_mixed GPU PROGRAM library_channels_gpu)
ferry_test(library_channels_matched GPU PROGRAM library_channels_gpu ARGUMENT matched)
ferry_test_program(library/stress_gpu ferry)
foreach(case mixed matched)
    ferry_test(library_stress_${case} GPU PROGRAM library_stress_gpu ARGUMENT ${case})
endforeach()
ferry_test_program(ocean/gpu ferry)
ferry_test(ocean_gpu GPU DISPLAY x11)
ferry_test(ocean_gpu_matched GPU DISPLAY x11 PROGRAM ocean_gpu ARGUMENT matched)
ferry_test(ocean_gpu_egl GPU DISPLAY x11 PROGRAM ocean_gpu ARGUMENT egl)
ferry_test_program(demo/every_demo ferry)
ferry_test(demo_every_demo GPU DISPLAY x11)
ferry_test(demo_every_demo_egl GPU DISPLAY x11 PROGRAM demo_every_demo ARGUMENT egl)

# Last, and only on request: after a kernel's fault, NVIDIA's GL can hang in later processes.
get_property(all_others GLOBAL PROPERTY gpu_tests)
ferry_test_program(library/lost_gpu ferry)
target_sources(library_lost_gpu PRIVATE library/fault.cu)
foreach(route direct imported peer staged)
    ferry_test(library_lost_${route} GPU PROGRAM library_lost_gpu ARGUMENT ${route})
    set_tests_properties(library_lost_${route} PROPERTIES TIMEOUT 30 DEPENDS "${all_others}")
endforeach()
