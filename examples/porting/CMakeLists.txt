cmake_minimum_required(VERSION 3.22)
project(Porting LANGUAGES C)

find_package(Ferry 0.1 REQUIRED)

# The kernels must run on any GPU that Ferry may choose.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES ${Ferry_CUDA_ARCHITECTURES})
endif()
enable_language(CUDA)

find_package(CUDAToolkit REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_library(wave STATIC wave.cu window.c)
target_link_libraries(wave PUBLIC CUDA::cudart_static glfw OpenGL::OpenGL)

add_executable(before before.c)
target_link_libraries(before PRIVATE wave)

add_executable(after after.c)
target_link_libraries(after PRIVATE wave Ferry::ferry)

find_package(GLUT)
if(GLUT_FOUND)
    add_executable(fountain fountain.cu)
    target_link_libraries(fountain PRIVATE Ferry::ferry GLUT::GLUT OpenGL::OpenGL)
endif()
