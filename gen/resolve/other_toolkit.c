#include "resolve/other_toolkit.h"

#include "resolve/abi.h"
#include "resolve/library_info.h"

/* What tells one build of a library from another, as text to compare. */
static const char *files_of(const Model *model, Library *library) {
    GString *text = pool_string();
    for (System system = 0; system < SYSTEM_COUNT; system++) {
        const struct cuda_dyn_info *info = library_info(model, library, system, "cuda");
        append(text, decimal(info->build_major), " ", info->file, NULL);
        for (const struct cuda_dyn_dependency *other = info->dependencies; other && other->file;
             other++)
            append(text, " ", other->file, NULL);
    }
    return text->str;
}

static void refuse_functions(const Model *model, const Library *library, GHashTable *others,
                             const char *versions[2]) {
    Comparison *comparison = comparison_new();
    GPtrArray *names = pool_array();
    EACH(Decl, decl, model->decls) {
        if (!decl->chosen || !decl->symbol || library_of(decl) != library)
            continue;
        const Decl *other = g_hash_table_lookup(others, decl->symbol);
        /* There the symbol is an older version, whose declaration uses the newer types. */
        if (other && other->header->further && !decl->header->further)
            other = NULL;
        GPtrArray *differences = other ? compare_functions(comparison, decl, other) : NULL;
        if (!other)
            decl->refusal = pool_printf(
                "the headers of CUDA %s declare no function with this symbol", versions[1]);
        else if (differences->len > 0)
            decl->refusal = pool_printf("in CUDA %s against %s, %s", versions[0], versions[1],
                                        ((Difference *)differences->pdata[0])->text);
        if (decl->refusal && !decl->header->links_only)
            array_add_once(names, decl->public_name);
    }
    if (names->len > 0)
        notice("with CUDA %s's %s, these return an error status and are not called: %s",
               versions[1], library->about->name, name_list(names));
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
        library->per_toolkit =
            !twin->chosen || !same(files_of(model, library), files_of(other_model, twin));
        if (!twin->chosen)
            notice(
                "CUDA %s has no headers of %s, so that library is loaded only along with CUDA %s",
                versions[1], library->about->name, versions[0]);
        else if (library->per_toolkit)
            refuse_functions(model, library, others, versions);
    }
    return other_model;
}
