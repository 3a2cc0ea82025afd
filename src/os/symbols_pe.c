/* Scopes on Windows, where a scope is one DLL's table of exports. Elsewhere nothing is loaded. */
#include "os/os.h"

#ifndef __linux__

struct cuda_dyn_scope {
    void *handle;
};

CUDA_DYN_PRIVATE struct cuda_dyn_scope *cuda_dyn_os_scope(void *handle) {
    struct cuda_dyn_scope *scope = (struct cuda_dyn_scope *)malloc(sizeof *scope);
    if (scope)
        scope->handle = handle;
    return scope;
}

CUDA_DYN_PRIVATE void cuda_dyn_os_share(struct cuda_dyn_scope *scope) {
    (void)scope;
}

/* Any DLL may, as its C library keeps its exit handlers for it. */
CUDA_DYN_PRIVATE int cuda_dyn_os_ends_early(const struct cuda_dyn_scope *scope) {
    return scope != NULL;
}

CUDA_DYN_PRIVATE void *cuda_dyn_os_scope_symbol(void *scope, const char *symbol) {
    void *handle = ((struct cuda_dyn_scope *)scope)->handle;
#ifdef _WIN32
    uintptr_t image = (uintptr_t)handle;
    size_t length = strcspn(symbol, "@"); /* DLLs have no versions of symbols */
    IMAGE_DATA_DIRECTORY place =
        CUDA_DYN_HEADERS_OF(handle)->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT];
    const IMAGE_EXPORT_DIRECTORY *exports =
        (const IMAGE_EXPORT_DIRECTORY *)(image + place.VirtualAddress);
    for (DWORD low = 0, high = place.VirtualAddress ? exports->NumberOfNames : 0; low < high;) {
        DWORD middle = low + (high - low) / 2;
        const char *name =
            (const char *)(image + ((const DWORD *)(image + exports->AddressOfNames))[middle]);
        int order = strncmp(name, symbol, length);
        if (order < 0) {
            low = middle + 1;
        } else if (order > 0 || name[length]) {
            high = middle;
        } else {
            WORD ordinal = ((const WORD *)(image + exports->AddressOfNameOrdinals))[middle];
            DWORD address = ((const DWORD *)(image + exports->AddressOfFunctions))[ordinal];
            /* An address within the table is the name of an export of another DLL. */
            return address - place.VirtualAddress < place.Size ? cuda_dyn_os_symbol(handle, name)
                                                               : (void *)(image + address);
        }
    }
    return NULL;
#else
    return cuda_dyn_os_symbol(handle, symbol);
#endif
}

#endif
