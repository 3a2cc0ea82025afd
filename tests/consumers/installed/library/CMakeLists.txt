# A static library that ships a loader. NAME lets one test install several.
cmake_minimum_required(VERSION 3.21)
project(${NAME} C)
find_package(cuda-dyn REQUIRED)

cuda_dyn_add_library(cuda LIBS cudart)
add_library(${NAME} STATIC library.c)
target_compile_definitions(${NAME} PRIVATE NAME=${NAME})
target_link_libraries(${NAME} PRIVATE cuda)

install(TARGETS ${NAME} cuda EXPORT ${NAME}-config)
install(FILES "$<TARGET_PROPERTY:cuda,CUDA_DYN_HEADER>" TYPE INCLUDE)
install(EXPORT ${NAME}-config NAMESPACE ${NAME}:: DESTINATION lib/cmake/${NAME})
export(EXPORT ${NAME}-config NAMESPACE ${NAME}:: FILE ${NAME}-config.cmake)
