cmake_minimum_required(VERSION 3.22)
project(Porting LANGUAGES C CUDA)

find_package(CUDAToolkit REQUIRED)
find_package(Ferry 0.1 REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_library(wave STATIC wave.cu window.c)
target_link_libraries(wave PUBLIC CUDA::cudart_static glfw OpenGL::OpenGL)

add_executable(before before.c)
target_link_libraries(before PRIVATE wave)

add_executable(after after.c)
target_link_libraries(after PRIVATE wave Ferry::ferry)
