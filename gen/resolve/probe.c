#include "resolve/probe.h"

#include "resolve/library_info.h"

struct cuda_dyn_loaded *probe_library(const Model *model, Library *library) {
    GPtrArray *facts = facts_common(model, library, "cuda");
    g_ptr_array_extend(
        facts,
        facts_for_system(model, library, G_DIR_SEPARATOR == '/' ? "linux" : "windows", "cuda"),
        NULL, NULL);
    GString *list = pool_string();
    EACH(const char, fact, facts)
        g_string_append_len(list, fact, (gssize)strlen(fact) + 1);

    struct cuda_dyn_search search;
    cuda_dyn_begin_search(&search, list->str, &cuda_dyn_with_companions, "");
    bool found = cuda_dyn_find(&search);
    struct cuda_dyn_loaded *loaded = POOL_NEW(struct cuda_dyn_loaded);
    loaded->facts = list->str;
    loaded->lookup = found ? cuda_dyn_os_symbol : NULL;
    loaded->context = search.handle;
    loaded->text =
        pool_own(found ? g_steal_pointer(&search.path) : cuda_dyn_explain(&search), free);
    cuda_dyn_end_search(&search);
    return loaded;
}
