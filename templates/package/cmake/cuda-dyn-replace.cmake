# Makes a project's CUDA libraries lazy with no other edit, however its build is started:
#
#   cmake -DCMAKE_PROJECT_INCLUDE=PREFIX/share/cmake/cuda-dyn/cuda-dyn-replace.cmake
#
# It does for each link what `cuda-dyn run` does. A -B flag leads the compiler to a folder of the
# build tree, where cuda-dyn stands in for the linker. The project finds and links CUDA as ever, so
# its checks, variables and exports stay what they were.
include_guard(GLOBAL)
if(NOT TARGET cuda-dyn::cuda-dyn)
  include("${CMAKE_CURRENT_LIST_DIR}/cuda-dyn-config.cmake")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.31)

set(CUDA_DYN_OPTIONS "" CACHE STRING "A list of further options for cuda-dyn archives")
set(CUDA_DYN_CFLAGS "" CACHE STRING "Further flags for the loader, such as -DCUDA_DYN_TRACE")

# The archives bring cuda_dyn.h, and serve a link that has no file of NVIDIA's to go by. Where they
# do not fit what is linked, the stand-in builds others, so a failure here need not stop the build.
function(_cuda_dyn_write_archives)
  get_filename_component(found "${CUDAToolkit_BIN_DIR}" DIRECTORY)
  set(toolkits ${CUDA_DYN_TOOLKIT} ${found} ${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}
               ${CUDA_TOOLKIT_ROOT_DIR} ${CUDAToolkit_ROOT})
  list(TRANSFORM toolkits PREPEND "--toolkit=")
  _cuda_dyn_toolchain_environment("${CUDA_DYN_CFLAGS}")
  foreach(toolkit IN LISTS toolkits ITEMS "") # a distribution's nvcc lies apart from its headers
    _cuda_dyn_run(archives -o "${CMAKE_BINARY_DIR}/cuda-dyn-archives" ${toolkit} ${CUDA_DYN_OPTIONS})
    if(status EQUAL 0 OR NOT log MATCHES "is not a CUDA toolkit" OR CUDA_DYN_TOOLKIT)
      break()
    endif()
  endforeach()
  if(log MATCHES "is not a CUDA toolkit|--help")
    _cuda_dyn_fail("Check CUDA_DYN_TOOLKIT and CUDA_DYN_OPTIONS." "${log}")
  elseif(NOT status EQUAL 0)
    file(REMOVE_RECURSE "${CMAKE_BINARY_DIR}/cuda-dyn-archives")
    message(STATUS "cuda-dyn: links are switched, but there is no cuda_dyn.h:\n${log}")
  endif()
endfunction()

function(_cuda_dyn_stand_in)
  if(MSVC OR CMAKE_HOST_WIN32)
    message(FATAL_ERROR "cuda-dyn-replace.cmake needs GCC or Clang on Linux. Here, link a target of "
                        "cuda_dyn_add_library in place of the CUDA:: targets.")
  endif()
  set(archives "${CMAKE_BINARY_DIR}/cuda-dyn-archives")
  set(options "--archives=${archives}" "--cflags=${CUDA_DYN_CFLAGS}" ${CUDA_DYN_OPTIONS})
  if(CUDA_DYN_TOOLKIT)
    list(APPEND options "--toolkit=${CUDA_DYN_TOOLKIT}")
  endif()
  list(JOIN options "\n" options)

  # The options name the folder, so that a change of them links everything again.
  string(MD5 digest "${options}")
  set(folder "${CMAKE_BINARY_DIR}/cuda-dyn-linker/${digest}")
  file(WRITE "${folder}/options" "${options}\n")
  get_target_property(program cuda-dyn::cuda-dyn IMPORTED_LOCATION)
  foreach(name collect2 real-ld ld ld.bfd ld.gold ld.lld ld.mold)
    file(CREATE_LINK "${program}" "${folder}/${name}" SYMBOLIC)
  endforeach()

  set(flag "$<HOST_LINK:-B${folder}/>")
  # Clang takes a linker that is named by its path, and of several the last.
  if("${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS} ${CMAKE_SHARED_LINKER_FLAGS}"
     MATCHES "(--ld-path=|-fuse-ld=/)[^ ]*")
    string(REGEX MATCH "\\.lld$" kind "${CMAKE_MATCH_0}")
    list(APPEND flag "$<HOST_LINK:--ld-path=${folder}/ld${kind}>")
  endif()
  get_directory_property(earlier BUILDSYSTEM_TARGETS)
  set_property(TARGET ${earlier} APPEND PROPERTY LINK_OPTIONS "${flag}")
  add_link_options("${flag}")
  file(MAKE_DIRECTORY "${archives}")
  include_directories(SYSTEM "${archives}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${program}")
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _cuda_dyn_write_archives)
endfunction()

_cuda_dyn_stand_in()
cmake_policy(POP)
