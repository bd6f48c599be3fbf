# A failed enable_language() ends the configure, so Cuda.cmake tries the toolkit here first.
cmake_minimum_required(VERSION 3.22)
project(CudaProbe LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
