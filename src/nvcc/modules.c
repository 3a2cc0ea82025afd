/* Tells every module of the process that the CUDA runtime has loaded. A program without kernels has
 * this file too, since it may launch those of another module. */
#include "dispatch/dispatch.h"
#include "os/system_headers.h"

CUDA_DYN_UNCHECKED static CUDA_DYN_UNUSED void cuda_dyn_call_listener(void **place) {
    void *listener = place ? CUDA_DYN_GET(place) : NULL;
    if (listener)
        CUDA_DYN_AS(cuda_dyn_proc_, listener)();
}

#if defined(__linux__)

CUDA_DYN_USED void *cuda_dyn_listener;

/* The note holds the distance to the listener, which needs no relocation. */
#define CUDA_DYN_NOTE_OWNER "cuda-dyn"
__asm__(".pushsection .note.cuda-dyn, \"a\", %note\n"
        "  .balign 4\n"
        "  .long 2f - 1f, 4, 3\n"
        "1:.asciz \"" CUDA_DYN_NOTE_OWNER "\"\n"
        "2:.balign 4\n"
        "  .long cuda_dyn_listener - .\n"
        "  .popsection");

/* The module's first listener that is set. Each prefix has a note like the one above. */
static void **cuda_dyn_listener_of(const struct dl_phdr_info *module) {
    static const struct {
        ElfW(Nhdr) header;
        char owner[12];
    } start = {{sizeof CUDA_DYN_NOTE_OWNER, 4, 3}, CUDA_DYN_NOTE_OWNER};
    const void *distance;
    for (int nth = 0;
         (distance = cuda_dyn_find_in_notes(module, &start, sizeof start, nth)) != NULL; nth++) {
        void **place = (void **)((intptr_t)distance + *(const int32_t *)distance);
        if (CUDA_DYN_GET(place))
            return place;
    }
    return NULL;
}

/* A module that has a listener. Its path follows, and is empty for the program. */
struct cuda_dyn_peer {
    struct cuda_dyn_peer *next;
    void **listener;
};

static int cuda_dyn_collect_peer(struct dl_phdr_info *module, size_t size, void *context) {
    struct cuda_dyn_peer ***end = (struct cuda_dyn_peer ***)context;
    const char *path = (uintptr_t)module->dlpi_phdr == getauxval(AT_PHDR) ? "" : module->dlpi_name;
    void **listener = cuda_dyn_listener_of(module);
    struct cuda_dyn_peer *peer =
        listener && listener != &cuda_dyn_listener
            ? (struct cuda_dyn_peer *)cuda_dyn_allocate(sizeof *peer + strlen(path) + 1)
            : NULL;
    if (peer) {
        peer->listener = listener;
        memcpy(peer + 1, path, strlen(path) + 1);
        **end = peer;
        *end = &peer->next;
    }
    (void)size;
    return 0;
}

static int cuda_dyn_is_still_peer(struct dl_phdr_info *module, size_t size, void *context) {
    const struct cuda_dyn_peer *peer = (const struct cuda_dyn_peer *)context;
    (void)size;
    return strcmp(module->dlpi_name, (const char *)(peer + 1)) == 0 &&
           cuda_dyn_listener_of(module) == peer->listener;
}

/* A listener may call dlopen, which must not happen during the walk. A module that was loaded
 * anew since the walk has seen the runtime by itself. */
static void cuda_dyn_call_listeners(void) {
    struct cuda_dyn_peer *peers = NULL, **end = &peers;
    cuda_dyn_call_listener(&cuda_dyn_listener);
    dl_iterate_phdr(cuda_dyn_collect_peer, (void *)&end);
    while (peers) {
        struct cuda_dyn_peer *peer = peers;
        const char *path = (const char *)(peer + 1);
        void *held = *path ? cuda_dyn_os_reopen(path) : NULL;
        if (!*path || (held && dl_iterate_phdr(cuda_dyn_is_still_peer, peer)))
            cuda_dyn_call_listener(peer->listener);
        if (held)
            dlclose(held);
        peers = peer->next;
        free(peer);
    }
}

#elif defined(_WIN32)

#ifdef CUDA_DYN_MSVC
#pragma section(".cudadyn", read, write)
__declspec(allocate(".cudadyn")) void *cuda_dyn_listener = NULL;
#else
__attribute__((section(".cudadyn"))) void *cuda_dyn_listener = NULL;
#endif

/* The section has a listener for each prefix, and is padded with zeros. */
static void cuda_dyn_call_listeners_of(HMODULE module) {
    uintptr_t image = (uintptr_t)module;
    const IMAGE_NT_HEADERS *headers = CUDA_DYN_HEADERS_OF(module);
    const IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers);
    for (WORD left = headers->FileHeader.NumberOfSections; left > 0; left--, section++)
        if (memcmp(section->Name, ".cudadyn", sizeof section->Name) == 0)
            for (size_t i = 0; i < section->Misc.VirtualSize / sizeof(void *); i++)
                cuda_dyn_call_listener((void **)(image + section->VirtualAddress) + i);
}

static void cuda_dyn_call_listeners(void) {
    cuda_dyn_call_listener(&cuda_dyn_listener);
    HMODULE *modules = cuda_dyn_os_modules();
    for (const HMODULE *module = modules; module && *module; module++) {
        HMODULE held = NULL;
        if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (LPCWSTR)(void *)*module,
                               &held)) {
            cuda_dyn_call_listeners_of(held);
            FreeLibrary(held);
        }
    }
    free((void *)modules);
}

#else

void *cuda_dyn_listener;

static void cuda_dyn_call_listeners(void) {
    cuda_dyn_call_listener(&cuda_dyn_listener);
}

#endif

static CUDA_DYN_THREAD int cuda_dyn_announcing;

/* No thread gets a function of the runtime before some thread has been through this. Those that
 * race each go through it, so none waits for another here. */
static void cuda_dyn_announce(void) {
    static void *announced;
    if (CUDA_DYN_GET(&announced))
        return;
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    if (!cuda_dyn_announcing) {
        void *shortages = cuda_dyn_shortages();
        cuda_dyn_announcing = 1;
        cuda_dyn_call_listeners();
        cuda_dyn_announcing = 0;
        if (cuda_dyn_shortages() == shortages) /* else a listener may have been missed */
            (void)CUDA_DYN_SET(&announced, &announced);
    }
    cuda_dyn_os_restore_errno(saved);
}

static void cuda_dyn_unannounced(void (*work)(void *), void *context) {
    struct cuda_dyn_errno saved = cuda_dyn_os_save_errno();
    int before = cuda_dyn_announcing;
    cuda_dyn_announcing = 1;
    work(context);
    cuda_dyn_announcing = before;
    cuda_dyn_os_restore_errno(saved);
}

static const char *cuda_dyn_needs_of_kernels(void) {
    return CUDA_DYN_GET(&cuda_dyn_listener)
               ? "__cudaRegisterFatBinary\0__cudaRegisterFatBinaryEnd\0__cudaRegisterFunction\0"
                 "__cudaRegisterVar\0__cudaUnregisterFatBinary\0__cudaPushCallConfiguration\0"
                 "__cudaPopCallConfiguration\0__cudaGetKernel\0__cudaLaunchKernel\0"
               : "";
}

const struct cuda_dyn_kernel_steps cuda_dyn_runtime_kernel_steps = {
    cuda_dyn_needs_of_kernels, cuda_dyn_announce, cuda_dyn_unannounced};
