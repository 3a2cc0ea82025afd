cmake_minimum_required(VERSION 3.21)
project(consumer C)
find_package(cuda-dyn REQUIRED)

cuda_dyn_add_library(cuda LIBS cuda)
cuda_dyn_add_kernels(scale LOADER cuda SOURCES scale.cu ARCH 75 DEFINES FACTOR=3
                     NVCC_OPTIONS --use_fast_math)
add_executable(app launch.c)
target_link_libraries(app PRIVATE scale)
