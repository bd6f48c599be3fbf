# The layers, lowest first. Each may use only those before it.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
add_subdirectory(base)
add_subdirectory(plan)
add_subdirectory(ferry)
