set(CMAKE_CUDA_ARCHITECTURES 75)
enable_language(CUDA)
add_library(answer SHARED answer.cu)
set_target_properties(answer PROPERTIES CUDA_RUNTIME_LIBRARY Shared CUDA_SEPARABLE_COMPILATION ON)
