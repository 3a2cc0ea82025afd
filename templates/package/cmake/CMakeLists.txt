# What FetchContent and add_subdirectory read. The generator is built while configuring, because
# cuda_dyn_add_library asks it for the toolkit's folders, and by its own Makefile, because it must
# run on the build machine whatever the project's compiler is for.
cmake_minimum_required(VERSION 3.21...3.31)
include(cuda-dyn-functions.cmake)
set(CUDA_DYN_MAKE_ARGUMENTS "" CACHE STRING "For building cuda-dyn, such as LLVM_PREFIX=/opt/llvm")

if(NOT CUDA_DYN_EXECUTABLE)
  find_program(CUDA_DYN_GNU_MAKE NAMES gmake make REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  get_filename_component(top "${CMAKE_CURRENT_SOURCE_DIR}/../../.." ABSOLUTE)
  # With links, make sees only relative paths, so spaces in the real ones do no harm.
  set(work "${CMAKE_CURRENT_BINARY_DIR}/generator")
  file(MAKE_DIRECTORY "${work}")
  foreach(part Makefile wrapper.h gen include src templates)
    if(CMAKE_HOST_WIN32) # where a link takes a privilege
      file(REMOVE_RECURSE "${work}/${part}")
      file(COPY "${top}/${part}" DESTINATION "${work}")
    else()
      file(CREATE_LINK "${top}/${part}" "${work}/${part}" SYMBOLIC)
    endif()
  endforeach()

  set(foreign MAKEFLAGS MAKELEVEL BUILD)
  if(CMAKE_CROSSCOMPILING)
    list(APPEND foreign AR CC CFLAGS CPPFLAGS LDFLAGS PKG_CONFIG PKG_CONFIG_PATH PKG_CONFIG_LIBDIR
         PKG_CONFIG_SYSROOT_DIR)
  endif()
  list(TRANSFORM foreign PREPEND "--unset=")
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  message(STATUS "cuda-dyn: building the generator")
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env ${foreign} "${CUDA_DYN_GNU_MAKE}" -s -j${cores}
            ${CUDA_DYN_MAKE_ARGUMENTS}
    WORKING_DIRECTORY "${work}"
    RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    _cuda_dyn_fail("cuda-dyn does not build. Mend the cause, or set CUDA_DYN_EXECUTABLE." "${log}")
  endif()
endif()
set(suffix "")
if(CMAKE_HOST_WIN32)
  set(suffix .exe)
endif()
_cuda_dyn_import("${work}/build/cuda-dyn${suffix}")
