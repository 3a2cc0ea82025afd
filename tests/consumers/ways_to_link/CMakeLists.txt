# Each way in which projects name a CUDA library. This one includes cuda-dyn-replace.cmake itself.
cmake_minimum_required(VERSION 3.18)
project(ways_to_link C)
find_package(CUDAToolkit REQUIRED)
include("${REPLACE}")
include_directories(SYSTEM ${CUDAToolkit_INCLUDE_DIRS})

function(program name)
  add_executable(${name} "${PROJECT_SOURCE_DIR}/runtime.c")
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

program(by_target CUDA::cudart)
program(by_name cudart)
target_link_directories(by_name PRIVATE "${CUDAToolkit_LIBRARY_DIR}")
program(by_path "${CUDA_cudart_LIBRARY}")
program(with_static_runtime CUDA::cuda_driver CUDA::cudart_static)
program(by_deferred_call)
cmake_language(DEFER CALL target_link_libraries by_deferred_call PRIVATE CUDA::cudart CUDA::cufft)
add_subdirectory(own_import)
add_subdirectory(in_flags)

add_executable(with_c_api ../app.c)
target_link_libraries(with_c_api PRIVATE CUDA::cuda_driver)

# Only the order of the link line gives this library the driver.
add_library(careless STATIC ../plugin.c)
add_executable(out_of_order ../plugin_host.c)
target_link_libraries(out_of_order PRIVATE CUDA::cuda_driver careless)

add_library(exported STATIC ../plugin.c)
target_link_libraries(exported PRIVATE CUDA::cuda_driver "${CUDA_cudart_LIBRARY}")
install(TARGETS exported EXPORT exported)
install(EXPORT exported DESTINATION share)
export(EXPORT exported FILE exported.cmake)

# What a project asks of a target, it gets from NVIDIA's file.
file(GENERATE OUTPUT runtime_file CONTENT "$<TARGET_FILE:CUDA::cudart>")
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES Own::runtime CUDA::toolkit)
check_symbol_exists(cudaMalloc cuda_runtime_api.h HAS_MALLOC)
