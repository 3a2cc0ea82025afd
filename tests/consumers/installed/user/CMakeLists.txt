# Uses two installed libraries, and needs neither cuda-dyn nor a toolkit.
cmake_minimum_required(VERSION 3.18)
project(user C)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
find_package(first REQUIRED)
find_package(second REQUIRED)
add_executable(app main.c)
target_link_libraries(app PRIVATE first::first second::second ${MORE})
