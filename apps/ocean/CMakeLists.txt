# The steps stand alone, so that tests can link them too.
add_library(ocean_steps STATIC sea.c solver.c classic/step_cpu.c)
target_include_directories(ocean_steps PUBLIC .)
target_link_libraries(ocean_steps PUBLIC ferry_demo OpenMP::OpenMP_C)

add_executable(ferry-ocean main.c render/images.c render/render.c render/scene.c)
target_link_libraries(ferry-ocean PRIVATE ocean_steps ferry_demo ferry)
ferry_embed_shaders(ferry-ocean ocean
    noise/patterns.glsl noise/billows.glsl
    sky/air.glsl sky/panorama.glsl sky/lights.glsl sky/backdrop.glsl
    water/classic.glsl water/vertices.glsl water/raster.vert water/raster.frag water/raster.comp
    water/view.glsl ../shrink.glsl develop.glsl)

if(FERRY_WITH_CUDA)
    target_sources(ocean_steps PRIVATE kernels.cu classic/step_cuda.c classic/kernels.cu)
    ferry_find_cufft_at_run_time(ferry-ocean)
endif()
