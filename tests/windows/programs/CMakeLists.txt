# The tests' own programs and DLLs, built for Windows by MinGW.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(tests ${PROJECT_SOURCE_DIR}/tests)
ferry_find_dependency(cmocka::cmocka libcmocka-dev cmocka.h cmocka)
include_directories(${tests})

if(NOT FERRY_WITH_CUDA)
    add_executable(pictures ${tests}/display/pictures.c ${tests}/display/suite.c)
    add_executable(displays displays.c)
    foreach(name pictures displays)
        target_link_libraries(${name} PRIVATE ferry_display_shared cmocka::cmocka)
        target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/common/display/include)
    endforeach()

    add_executable(system system.c)
    target_link_libraries(system PRIVATE ferry_base cmocka::cmocka)

    add_executable(serve_host ${tests}/serve/host.c ${tests}/serve/scene.c ${tests}/support/random.c)
    target_link_libraries(serve_host PRIVATE ferry_serve)

    # test_windows.py builds this on the zip. Here it gets the strict warnings and the linter.
    add_library(outside OBJECT outside.c)
    target_link_libraries(outside PRIVATE ferry_display_shared)
    target_include_directories(outside PRIVATE ${PROJECT_SOURCE_DIR}/common/base
        ${PROJECT_SOURCE_DIR}/common/display/include)

    include(../doctor_fakes.cmake OPTIONAL)
    return()
endif()

# The examples' kernels, but for the fountain's, whose file needs GLUT.
set(kernels c/rings.cu cpp/flow.cu porting/wave.cu show/main.cu)
list(TRANSFORM kernels PREPEND ${PROJECT_SOURCE_DIR}/examples/)
add_library(example_kernels OBJECT ${kernels})
target_link_libraries(example_kernels PRIVATE ferry_api)
target_include_directories(example_kernels PRIVATE ${PROJECT_SOURCE_DIR}/common/display/include)

add_library(double_driver SHARED ${tests}/double/driver.c)
set_target_properties(double_driver PROPERTIES PREFIX "" OUTPUT_NAME nvcuda COMPILE_OPTIONS "")

list(APPEND sources channel_suite contents object_suite other_context range_suite send_suite suite
    together_suite ../support/context ../support/images ../support/random)
list(TRANSFORM sources REPLACE .+ ${tests}/library/\\0.c)
add_executable(routes routes.c egl.c ${sources})
target_include_directories(routes PRIVATE .)
target_include_directories(ferry_double PRIVATE .)
target_link_libraries(routes PRIVATE ferry_display ferry_display_private ferry_core_private
    ferry_double cmocka::cmocka)
add_dependencies(routes double_driver)
