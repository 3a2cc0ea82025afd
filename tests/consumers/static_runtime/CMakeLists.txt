# A loader of the runtime beside each way to ask for the static one.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_CUDA_ARCHITECTURES 75)
project(consumer C CUDA)
find_package(CUDAToolkit REQUIRED)
find_package(cuda-dyn REQUIRED)
cuda_dyn_add_library(cuda LIBS cudart)

function(program name)
  add_executable(${name} ../ways_to_link/runtime.c)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_library(kernel OBJECT ../unedited/kernels/answer.cu)
program(loader_first cuda CUDA::cudart_static)
program(runtime_first CUDA::cudart_static cuda)
program(language_default cuda kernel)
program(language_none cuda kernel)
set_property(TARGET language_none PROPERTY CUDA_RUNTIME_LIBRARY None)
