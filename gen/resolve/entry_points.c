#include "resolve/entry_points.h"

#include "base/tokens.h"

static bool is_of_runtime(const Decl *decl) {
    return decl->kind == DECL_FUNCTION && decl->symbol && library_of(decl)->chosen &&
           same(library_of(decl)->about->name, "cudart");
}

/* clang and nvcc 12 launch through the public function. */
static void choose_entry_points(const Model *model, bool whole_runtime) {
    EACH(Decl, decl, model->decls)
        decl->chosen |= is_of_runtime(decl) &&
                        (whole_runtime || g_str_has_prefix(decl->symbol, "__cuda") ||
                         is_one_of(decl->symbol, "cudaLaunchKernel cudaLaunchKernel_ptsz"));
}

bool is_template_library(const char *name) {
    return is_one_of(name, "thrust cub");
}

static bool shows_kernels(const Uses *uses, const char *name) {
    return uses->from_source ? is_one_of(name, "__global__ __device__ __constant__ __managed__")
                             : g_str_has_prefix(name, "__cuda");
}

/* nvcc has each file register itself, even one without kernels. */
void choose_entry_points_for(const Model *model, const char *path, const Uses *uses) {
    bool needed = uses->partial || g_str_has_suffix(path, ".cu") || g_str_has_suffix(path, ".cuh");
    bool has_templates = false;
    EACH(const char, name, uses->names) {
        needed |= shows_kernels(uses, name);
        has_templates |= uses->from_source && is_template_library(name);
    }
    if (needed)
        choose_entry_points(model, has_templates);
}

void choose_entry_points_with_runtime(const Model *model) {
    bool any = false;
    EACH(Decl, decl, model->decls)
        any |= decl->chosen && is_of_runtime(decl);
    if (any)
        choose_entry_points(model, false);
}

bool has_entry_points(const Model *model) {
    const Decl *push = g_hash_table_lookup(model->names, "__cudaPushCallConfiguration");
    return push && push->chosen;
}

bool registers_kernels(const char *symbol) {
    return g_str_has_prefix(symbol, "__cudaRegister") ||
           is_one_of(symbol, "__cudaUnregisterFatBinary __cudaInitModule");
}
