/* Drives the search. It reads commands and their operands from stdin, one a line and in UTF-8. */
#include "support.h"

#include "cuda_dyn.h"

static const char *next_word(void) {
    static char words[2][4096];
    static int turn;
    char *word = words[turn ^= 1];
    if (!fgets(word, sizeof words[0], stdin))
        return "";
    word[strcspn(word, "\n")] = '\0';
    return word;
}

static int next_of(const char *const *names) {
    const char *word = next_word();
    int index = 0;
    while (names[index] && !SAME(names[index], word))
        index++;
    EXPECT(names[index] != NULL);
    return index;
}

static cuda_dyn_library next_library(void) {
    static const char *const names[] = {"cuda",  "cudart", "cublas", "cublaslt",
                                        "cudnn", "nvrtc",  "fix",
#ifdef CUDA_DYN_CUPTI
                                        "cupti", "nvml",
#endif
                                        NULL};
    static const cuda_dyn_library libraries[] = {
        CUDA_DYN_CUDA,  CUDA_DYN_CUDART, CUDA_DYN_CUBLAS, CUDA_DYN_CUBLASLT,
        CUDA_DYN_CUDNN, CUDA_DYN_NVRTC,  CUDA_DYN_FIX,
#ifdef CUDA_DYN_CUPTI
        CUDA_DYN_CUPTI, CUDA_DYN_NVML
#endif
    };
    return libraries[next_of(names)];
}

static void load(cuda_dyn_library library) {
    set_errors(EDOM);
    int loaded = cuda_dyn_load(library);
    EXPECT(errors_are(EDOM));
    EXPECT(loaded == !*cuda_dyn_load_error(library) && loaded == !!*cuda_dyn_path(library));
    printf("%s%s\n", loaded ? "loaded " : cuda_dyn_load_error(library), cuda_dyn_path(library));
}

static void add_folder(void) {
    static const char *const bases[] = {"absolute", "executable", "module", NULL};
    cuda_dyn_base base = (cuda_dyn_base)next_of(bases);
    if (!cuda_dyn_add_folder(next_word(), base))
        puts("not added");
}

static void show(const char *what, void *handle) {
    printf("%s %s\n", what, handle ? library_path(handle) : "nothing");
}

static void let_library_open(cuda_dyn_library library) {
    void *handle = NULL, *function = cuda_dyn_symbol(library, "fake_open");
    EXPECT(function != NULL);
    FUNCTION(void (*)(const char *, void **), function)(next_word(), &handle);
    show("opened", handle);
}

static void use_handle(cuda_dyn_library library) {
    puts(cuda_dyn_use_handle(library, open_library(next_word())) ? "used" : "not used");
}

static void call_runtime(void) {
    int version = 0;
    struct cudaMemLocation location = {cudaMemLocationTypeHost, 0};
    cudaRuntimeGetVersion_checked(&version);
    int status = cudaMemAdvise_checked(NULL, 0, cudaMemAdviseSetReadMostly, location);
    printf("version %d, advice %d, has %d\n", version, status, CUDA_DYN_HAS(cudaMemAdvise));
}

static void move_file(void) {
    const char *from = next_word();
    EXPECT(rename(from, next_word()) == 0);
}

int main(void) {
    for (const char *command; *(command = next_word()); fflush(stdout)) {
        if (SAME(command, "load"))
            load(next_library());
        else if (SAME(command, "add"))
            add_folder();
        else if (SAME(command, "retry"))
            cuda_dyn_retry();
        else if (SAME(command, "report"))
            cuda_dyn_report(stdout);
        else if (SAME(command, "open"))
            EXPECT(open_library(next_word()) != NULL);
        else if (SAME(command, "resident"))
            show("resident", resident_library(next_word()));
        else if (SAME(command, "let-open"))
            let_library_open(next_library());
        else if (SAME(command, "use"))
            use_handle(next_library());
        else if (SAME(command, "call"))
            call_runtime();
        else if (SAME(command, "move"))
            move_file();
#ifdef _WIN32
        else if (SAME(command, "restrict"))
            EXPECT(SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_SYSTEM32));
        else if (SAME(command, "add-dll-directory"))
            EXPECT(AddDllDirectory(widen(next_word())) != NULL);
#endif
        else
            EXPECT(!"a known command");
    }
    return 0;
}
