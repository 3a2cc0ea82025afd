# What find_package(cuda-dyn) reads. The generator runs on the build machine, so one installation
# serves every target platform.
include("${CMAKE_CURRENT_LIST_DIR}/cuda-dyn-functions.cmake")
get_filename_component(_cuda_dyn_here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_cuda_dyn_program "${_cuda_dyn_here}/../../../bin/cuda-dyn" ABSOLUTE)
if(CMAKE_HOST_WIN32)
  string(APPEND _cuda_dyn_program ".exe")
endif()
_cuda_dyn_import("${_cuda_dyn_program}")
unset(_cuda_dyn_here)
unset(_cuda_dyn_program)
