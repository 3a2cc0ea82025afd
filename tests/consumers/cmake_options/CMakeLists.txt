# Each way to link the loader, under LTO, and the options that the plain consumer leaves out.
cmake_minimum_required(VERSION 3.21)
project(consumer C)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
find_package(cuda-dyn REQUIRED)

cuda_dyn_add_library(cuda HEADER wrapper.h INCLUDE_DIRS . DEFINES WANT_DRIVER USED_BY ../plugin.c)
foreach(kind STATIC SHARED)
  add_library(plugin_${kind} ${kind} ../plugin.c)
  target_link_libraries(plugin_${kind} PRIVATE cuda)
  add_executable(host_${kind} ../plugin_host.c)
  target_link_libraries(host_${kind} PRIVATE plugin_${kind})
endforeach()

cuda_dyn_add_library(traced LIBS cuda SHARED TRACE STANDALONE ONLY "cuD*" EXCLUDE "cuDevice*")
add_executable(app ../app.c)
target_link_libraries(app PRIVATE traced)
