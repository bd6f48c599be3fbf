cmake_minimum_required(VERSION 3.22)
project(Rings LANGUAGES C)

set(FERRY_URL "" CACHE STRING "A git URL to fetch Ferry from. Without one, it must be installed")
if(FERRY_URL)
    include(FetchContent)
    FetchContent_Declare(Ferry GIT_REPOSITORY "${FERRY_URL}" GIT_TAG main) # better, a commit
    FetchContent_MakeAvailable(Ferry)
else()
    find_package(Ferry 0.1 REQUIRED)
endif()

# The kernels must run on any GPU that Ferry may choose.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES ${Ferry_CUDA_ARCHITECTURES})
endif()
enable_language(CUDA)

find_package(glfw3 3.3 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_executable(rings main.c rings.cu)
target_link_libraries(rings PRIVATE Ferry::ferry glfw OpenGL::OpenGL m)
