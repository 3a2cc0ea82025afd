/* __managed__ variables. Host code reaches each through a pointer that the runtime fills in, and
 * does not check that it did. Without a runtime or a GPU the program would crash before it could
 * say so. The loader then gives each variable plain memory, and reports that once. */
#include "nvcc/binaries.h"

/* The arguments of __cudaRegisterManagedVar, counted from the word that opens the call. */
enum { CUDA_DYN_MANAGED_POINTER = 1, CUDA_DYN_MANAGED_NAME = 3, CUDA_DYN_MANAGED_SIZE = 5 };

/* Never freed: as with any global, a destructor may still use it. */
static void *cuda_dyn_plain_memory(size_t size) {
    enum { CUDA_DYN_PAGE = 4096 };
    size_t alignment = (size | CUDA_DYN_PAGE) & (0 - (size | CUDA_DYN_PAGE)); /* divides the size */
    char *memory = (char *)calloc(1, size + alignment);
    return memory ? memory + (0 - (uintptr_t)memory) % alignment : NULL;
}

/* Returns the name of the first variable that needed it, or NULL. */
static const char *cuda_dyn_give_plain_memory(const struct cuda_dyn_binary *binary) {
    const char *first = NULL;
    for (size_t at = 0; at < binary->count; at += CUDA_DYN_WORDS_OF(binary->words + at)) {
        const union cuda_dyn_word *words = binary->words + at;
        if (words->kernel.name || words->call.kind != CUDA_DYN_OF_MANAGED_VARIABLE)
            continue;
        void **pointer = (void **)words[CUDA_DYN_MANAGED_POINTER].argument;
        if (CUDA_DYN_GET(pointer))
            continue;
        (void)CUDA_DYN_SET(pointer, cuda_dyn_plain_memory(words[CUDA_DYN_MANAGED_SIZE].argument));
        first = first ? first : (const char *)words[CUDA_DYN_MANAGED_NAME].argument;
    }
    return first;
}

static void cuda_dyn_report_plain_memory(const char *name) {
    struct cuda_dyn_state *runtime = &cuda_dyn_state_cudart;
    const struct cuda_dyn_loaded *loaded = cuda_dyn_get(runtime);
    const char *why =
        loaded->lookup ? "The CUDA runtime cannot use a GPU. The status of any CUDA call says why."
                       : loaded->text;
    cuda_dyn_error error = {runtime->library, "", 0, name, 0, "", "", why, ""};
    cuda_dyn_raise(&error, cuda_dyn_join("The __managed__ variables of the file that defines ",
                                         name, " are in host memory, and start as zeros."));
}

CUDA_DYN_UNCHECKED CUDA_DYN_PRIVATE char cuda_dyn_init_managed(struct cuda_dyn_binary *binary) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    void *target = cuda_dyn_address(&cuda_dyn_state_cudart, "__cudaInitModule");
    void *handle = NULL;
    if (cuda_dyn_hold_binary(binary)) {
        handle = binary->handle;
        cuda_dyn_release_binary(binary);
    }
    char is_ready = target && handle ? CUDA_DYN_AS(char (*)(void *), target)(handle) : (char)0;
    if (!is_ready && cuda_dyn_hold_binary(binary)) {
        const char *name = cuda_dyn_give_plain_memory(binary);
        cuda_dyn_release_binary(binary);
        if (name)
            cuda_dyn_report_plain_memory(name);
        is_ready = 1;
    }
    cuda_dyn_os_restore_errno(saved);
    return is_ready;
}
