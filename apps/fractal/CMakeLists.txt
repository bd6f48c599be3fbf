# The step stands alone, so that tests can link it too.
add_library(fractal_steps STATIC solver.c view.c)
target_include_directories(fractal_steps PUBLIC .)
target_link_libraries(fractal_steps PUBLIC ferry_demo OpenMP::OpenMP_C)

add_executable(ferry-fractal main.c)
target_link_libraries(ferry-fractal PRIVATE fractal_steps ferry_demo ferry)

if(FERRY_WITH_CUDA)
    target_sources(fractal_steps PRIVATE kernels.cu)
endif()
