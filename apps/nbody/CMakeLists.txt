# The steps stand alone, so that tests can link them too.
add_library(nbody_steps STATIC energy.c engine_cpu.c galaxy.c scenes.c solver.c)
target_include_directories(nbody_steps PUBLIC .)
target_link_libraries(nbody_steps PUBLIC ferry_demo PRIVATE OpenMP::OpenMP_C)

add_executable(ferry-nbody main.c render.c)
target_link_libraries(ferry-nbody PRIVATE nbody_steps ferry_demo ferry)
ferry_embed_shaders(ferry-nbody nbody stars.vert ../blob.frag ../shrink.glsl develop.glsl)

if(FERRY_WITH_CUDA)
    target_sources(nbody_steps PRIVATE engine_cuda.c kernels.cu pairs.cu)
endif()
