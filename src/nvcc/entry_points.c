/* The functions with which nvcc's and clang's objects register their kernels. Like stubs they are
 * weak and hidden, but they load nothing. The functions that launch a kernel are ordinary stubs.
 *
 * Each signature is erased from the toolkit's crt/host_runtime.h, and a test compares the two. */
#include "dispatch/stubs.h"
#include "nvcc/binaries.h"

/* clang-format off */
#define CUDA_DYN_takes_code(none, first, later) first(void *, code)
#define CUDA_DYN_takes_binary(none, first, later) first(void *, binary)
#define CUDA_DYN_takes_function(none, first, later) first(void *, binary) \
    later(void *, on_host) later(void *, on_device) later(void *, name) later(int, thread_limit) \
    later(void *, thread) later(void *, block) later(void *, block_size) later(void *, grid_size) \
    later(void *, warp_size)
#define CUDA_DYN_takes_variable(none, first, later) first(void *, binary) \
    later(void *, on_host) later(void *, on_device) later(void *, name) later(int, is_extern) \
    later(size_t, size) later(int, is_constant) later(int, is_global)
#define CUDA_DYN_takes_texture(none, first, later) first(void *, binary) \
    later(void *, on_host) later(void *, on_device) later(void *, name) later(int, dimensions) \
    later(int, is_normalised) later(int, is_extern)
#define CUDA_DYN_takes_surface(none, first, later) first(void *, binary) \
    later(void *, on_host) later(void *, on_device) later(void *, name) later(int, dimensions) \
    later(int, is_extern)
/* No header declares these two. */
#define CUDA_DYN_takes_host_variable(none, first, later) first(void *, binary) \
    later(void *, name) later(void *, on_host) later(size_t, size)
#define CUDA_DYN_takes_table(none, first, later) first(void *, binary) \
    later(void *, functions) later(size_t, functions_size) later(void *, data) \
    later(size_t, data_size)

/* Opens the definition of an entry point. */
#define CUDA_DYN_ENTRY_POINT(type, name, signature) \
    CUDA_DYN_PUBLISH(type, cuda_dyn_stub_##name, #name, signature) \
    CUDA_DYN_SECTION(".text." #name) type cuda_dyn_stub_##name CUDA_DYN_PARAMETERS(signature)

#define CUDA_DYN_AS_WORD(type, name) (uintptr_t)(name),
#define CUDA_DYN_RECORD(kind, signature) \
    const uintptr_t all[] = {CUDA_DYN_FOR_ALL(signature, CUDA_DYN_AS_WORD)}; \
    cuda_dyn_record((struct cuda_dyn_binary *)binary, kind, all + 1, sizeof all / sizeof *all - 1)
#define CUDA_DYN_RECORDER(kind, name, signature) \
    CUDA_DYN_ENTRY_POINT(void, name, signature) { CUDA_DYN_RECORD(kind, signature); }
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

CUDA_DYN_ENTRY_POINT(void *, __cudaRegisterFatBinary, takes_code) {
    struct cuda_dyn_binary *binary = (struct cuda_dyn_binary *)calloc(1, sizeof *binary);
    if (binary)
        binary->code = code;
    return binary;
}

CUDA_DYN_ENTRY_POINT(void, __cudaRegisterFunction, takes_function) {
    int is_usual = on_device == name && thread_limit == -1 && !thread && !block && !block_size &&
                   !grid_size && !warp_size;
    if (!is_usual || !cuda_dyn_record_kernel((struct cuda_dyn_binary *)binary, on_host, name)) {
        CUDA_DYN_RECORD(CUDA_DYN_OF_FUNCTION, takes_function);
    }
}

CUDA_DYN_RECORDER(CUDA_DYN_OF_VARIABLE, __cudaRegisterVar, takes_variable)
CUDA_DYN_RECORDER(CUDA_DYN_OF_MANAGED_VARIABLE, __cudaRegisterManagedVar, takes_variable)
CUDA_DYN_RECORDER(CUDA_DYN_OF_HOST_VARIABLE, __cudaRegisterHostVar, takes_host_variable)
CUDA_DYN_RECORDER(CUDA_DYN_OF_UNIFIED_TABLE, __cudaRegisterUnifiedTable, takes_table)
CUDA_DYN_RECORDER(CUDA_DYN_OF_TEXTURE, __cudaRegisterTexture, takes_texture)
CUDA_DYN_RECORDER(CUDA_DYN_OF_SURFACE, __cudaRegisterSurface, takes_surface)
CUDA_DYN_RECORDER(CUDA_DYN_OF_END, __cudaRegisterFatBinaryEnd, takes_binary)

CUDA_DYN_ENTRY_POINT(void, __cudaUnregisterFatBinary, takes_binary) {
    cuda_dyn_unregister((struct cuda_dyn_binary *)binary);
}

CUDA_DYN_ENTRY_POINT(char, __cudaInitModule, takes_binary) {
    return cuda_dyn_init_managed((struct cuda_dyn_binary *)binary);
}

#ifdef __cplusplus
}
#endif
