#include "resolve/probe.h"

#include "resolve/library_info.h"

struct cuda_dyn_loaded *probe_library(const Model *model, Library *library) {
    const struct cuda_dyn_info *info =
        library_info(model, library, ON_WINDOWS ? SYSTEM_WINDOWS : SYSTEM_LINUX, "cuda");
    struct cuda_dyn_search search;
    cuda_dyn_begin_search(&search, info, "");
    bool found = cuda_dyn_find(&search);
    struct cuda_dyn_loaded *loaded = POOL_NEW(struct cuda_dyn_loaded);
    loaded->info = info;
    loaded->lookup = found ? cuda_dyn_os_symbol : NULL;
    loaded->context = search.handle;
    if (found) {
        loaded->text = pool_printf("%s", search.path);
    } else if (cuda_dyn_ran_short(&search)) {
        loaded->text = loaded->summary = pool_printf("%s", CUDA_DYN_SHORTAGE);
    } else {
        cuda_dyn_explain(&search, &loaded->text);
        cuda_dyn_summarize(&search, &loaded->summary);
        pool_own(loaded->text, free);
        pool_own(loaded->summary, free);
    }
    cuda_dyn_end_search(&search);
    return loaded;
}
