# A library, so that the tests can link it to the CUDA mock.
add_library(bench_core OBJECT chart.c main.c methods.c results.c run.c)
ferry_headers(bench_core)
target_link_libraries(bench_core PUBLIC ferry_display)
if(FERRY_WITH_CUDA)
    target_include_directories(bench_core SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

add_executable(ferry-bench)
target_link_libraries(ferry-bench PRIVATE bench_core ferry)
