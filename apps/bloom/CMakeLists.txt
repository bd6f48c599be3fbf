# The step stands alone, so that tests can link it too.
add_library(bloom_steps STATIC solver.c)
target_include_directories(bloom_steps PUBLIC .)
target_link_libraries(bloom_steps PUBLIC ferry_demo OpenMP::OpenMP_C)

add_executable(ferry-bloom main.c render.c)
target_link_libraries(ferry-bloom PRIVATE bloom_steps ferry_demo ferry)
ferry_embed_shaders(ferry-bloom bloom scene.glsl develop.glsl)

if(FERRY_WITH_CUDA)
    target_sources(bloom_steps PRIVATE kernels.cu)
    ferry_find_cufft_at_run_time(ferry-bloom)
endif()
