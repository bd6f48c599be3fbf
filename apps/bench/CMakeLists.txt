# A library, so that the tests can link it to the CUDA double.
add_library(bench_core OBJECT
    carriers.c chart.c json.c main.c measure.c reader.c results.c survey.c table.c)
ferry_headers(bench_core)
target_link_libraries(bench_core PUBLIC ferry_display PRIVATE ferry_core_private)
if(FERRY_WITH_CUDA)
    target_sources(bench_core PRIVATE baselines.c)
    target_include_directories(bench_core SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

add_executable(ferry-bench)
target_link_libraries(ferry-bench PRIVATE bench_core ferry)
