# The steps stand alone, so that tests can link them too.
add_library(fluid_steps STATIC projector.c scenes.c solver.c stirrer.c)
target_include_directories(fluid_steps PUBLIC .)
target_link_libraries(fluid_steps PUBLIC ferry_demo OpenMP::OpenMP_C)

add_executable(ferry-fluid main.c render.c)
target_link_libraries(ferry-fluid PRIVATE fluid_steps ferry_demo ferry)
ferry_embed_shaders(ferry-fluid fluid tracers.vert ../blob.frag develop.glsl)

if(FERRY_WITH_CUDA)
    target_sources(fluid_steps PRIVATE kernels.cu)
    ferry_find_cufft_at_run_time(ferry-fluid)
endif()
