# The step stands alone, so that tests can link it too.
add_library(surface_steps STATIC solver.c sums.c)
target_include_directories(surface_steps PUBLIC .)
target_link_libraries(surface_steps PUBLIC ferry_demo OpenMP::OpenMP_C)

add_executable(ferry-surface main.c render.c)
target_link_libraries(ferry-surface PRIVATE surface_steps ferry_demo ferry)
ferry_embed_shaders(ferry-surface surface backdrop.glsl mesh.vert glaze.frag)

if(FERRY_WITH_CUDA)
    target_sources(surface_steps PRIVATE kernels.cu)
endif()
