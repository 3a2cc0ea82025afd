#include "resolve/other_toolkit.h"

#include "resolve/abi.h"
#include "resolve/library_info.h"

static bool has_same_files(const Model *model, Library *library, const Model *other_model,
                           Library *other) {
    static const char *const systems[] = {"linux", "windows"};
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++)
        if (!same(array_join(facts_for_system(model, library, systems[i], "cuda"), "\n"),
                  array_join(facts_for_system(other_model, other, systems[i], "cuda"), "\n")))
            return false;
    return true;
}

static void refuse_functions(const Model *model, const Library *library, GHashTable *others,
                             const char *versions[2]) {
    Comparison *comparison = comparison_new();
    GPtrArray *names = pool_array();
    EACH(Decl, decl, model->decls) {
        if (!decl->chosen || !decl->symbol || library_of(decl) != library)
            continue;
        const Decl *other = g_hash_table_lookup(others, decl->symbol);
        GPtrArray *differences = other ? compare_functions(comparison, decl, other) : NULL;
        if (!other)
            decl->refusal = pool_printf(
                "the headers of CUDA %s declare no function with this symbol", versions[1]);
        else if (differences->len > 0)
            decl->refusal = pool_printf("in CUDA %s against %s, %s", versions[0], versions[1],
                                        ((Difference *)differences->pdata[0])->text);
        if (decl->refusal)
            array_add_once(names, decl->public_name);
    }
    if (names->len > 0)
        notice("with CUDA %s's %s, these return an error status and are not called: %s",
               versions[1], library->about->name, array_join(names, ", "));
}

Model *accept_other_toolkit(Model *model, const LoadRequest *request, const Toolkit *own,
                            Toolkit *other) {
    if (own->version / 1000 == other->version / 1000)
        fail("--also-toolkit: %s is CUDA %d too. Libraries of the same major version are "
             "accepted anyway, so leave the option out.",
             other->root, own->version / 1000);
    /* An -I for the first toolkit would make it agree with itself. */
    LoadRequest again = *request;
    again.lenient = true;
    again.restating = false;
    again.include_dirs = pool_array();
    EACH(char, folder, request->include_dirs)
        if (!g_file_test(pool_printf("%s/cuda.h", folder), G_FILE_TEST_EXISTS))
            g_ptr_array_add(again.include_dirs, folder);
    if (request->header) {
        again.header = NULL;
        again.preamble = model->preamble;
    }
    Model *other_model = load_model(&again, other);
    GHashTable *others = functions_by_symbol(other_model);
    const char *versions[] = {toolkit_version(own), toolkit_version(other)};
    EACH(Library, library, model->libraries) {
        Library *twin = other_model->libraries->pdata[library_index];
        if (!library->chosen || library->about->kind != KIND_TOOLKIT)
            continue;
        library->tied = !twin->chosen || !has_same_files(model, library, other_model, twin);
        if (!twin->chosen)
            notice(
                "CUDA %s has no headers of %s, so that library is loaded only along with CUDA %s",
                versions[1], library->about->name, versions[0]);
        else if (library->tied)
            refuse_functions(model, library, others, versions);
    }
    return other_model;
}
