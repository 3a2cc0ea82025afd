# As a project's own Find module makes it, out of sight of the top folder.
add_library(Own::runtime SHARED IMPORTED)
set_target_properties(Own::runtime PROPERTIES IMPORTED_CONFIGURATIONS Release
                      IMPORTED_LOCATION_RELEASE "${CUDA_cudart_LIBRARY}")
add_library(blas ALIAS CUDA::cublas)
program(by_own_import Own::runtime blas CUDA::cublasLt)
