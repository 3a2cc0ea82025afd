cmake_minimum_required(VERSION 3.18)
project(unedited C)
add_subdirectory(kernels)

find_package(CUDAToolkit REQUIRED)
add_executable(app main.c)
target_link_libraries(app PRIVATE answer CUDA::cudart CUDA::cublas)
