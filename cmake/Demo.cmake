# Builds the demo in the calling folder, as ferry-FOLDER:
#
#     ferry_add_demo(SHADERS scene.glsl ...)
#
# The shaders are under shaders/FOLDER. main.c and render.c make the program. Every other source
# goes into the library FOLDER_solver, which tests can link too.
function(ferry_add_demo)
    cmake_parse_arguments(DEMO "" "" SHADERS ${ARGN})
    get_filename_component(name ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB program CONFIGURE_DEPENDS main.c render.c)
    file(GLOB_RECURSE solver CONFIGURE_DEPENDS *.c)
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cu)
    list(REMOVE_ITEM solver ${program})

    add_library(${name}_solver STATIC ${solver})
    target_include_directories(${name}_solver PUBLIC .)
    target_link_libraries(${name}_solver PUBLIC ferry_demo)
    add_executable(ferry-${name} ${program})
    target_link_libraries(ferry-${name} PRIVATE ${name}_solver ferry_demo ferry)
    if(DEMO_SHADERS)
        ferry_embed_shaders(ferry-${name} ${name} ${DEMO_SHADERS})
    endif()
    if(FERRY_WITH_CUDA)
        target_sources(${name}_solver PRIVATE ${kernels})
        ferry_find_cufft_at_run_time(ferry-${name})
    endif()
endfunction()
