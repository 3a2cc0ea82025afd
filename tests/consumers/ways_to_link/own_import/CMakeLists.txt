# As a project's own Find module makes it.
add_library(Own::runtime SHARED IMPORTED GLOBAL)
set_target_properties(Own::runtime PROPERTIES IMPORTED_CONFIGURATIONS Release
                      IMPORTED_LOCATION_RELEASE "${CUDA_cudart_LIBRARY}")
add_library(blas ALIAS CUDA::cublas)
program(by_own_import Own::runtime blas CUDA::cublasLt)

# This one is out of sight of the top folder.
add_library(Own::driver UNKNOWN IMPORTED)
set_property(TARGET Own::driver PROPERTY IMPORTED_LOCATION "${CUDA_cuda_driver_LIBRARY}")
target_link_libraries(by_own_import PRIVATE Own::driver)
