cmake_minimum_required(VERSION 3.21)
set(LANGUAGE C CACHE STRING "The project's only language: C or CXX")
project(consumer ${LANGUAGE})

if(CUDA_DYN_URL)
  include(FetchContent)
  FetchContent_Declare(cuda-dyn GIT_REPOSITORY "${CUDA_DYN_URL}" GIT_TAG main
                       SOURCE_SUBDIR templates/package/cmake)
  FetchContent_MakeAvailable(cuda-dyn)
else()
  find_package(cuda-dyn 0.1 REQUIRED)
endif()

cuda_dyn_add_library(cuda LIBS cuda)
add_executable(app ../app.c)
target_link_libraries(app PRIVATE cuda)
set_source_files_properties(../app.c PROPERTIES LANGUAGE ${LANGUAGE})
